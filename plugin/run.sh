#!/bin/sh
# Runs the user's own gitmem for an agent's plugin: `run.sh hook AGENT EVENT`, or `run.sh mcp`.
#
# A plugin runs in every clone, trusted or not, so nothing inside the clone may choose the program. Until PATH
# is cleaned, this uses only what is built into the shell.
set -fu
unset CDPATH
here=$(pwd -P)
home=$(cd "${HOME:-/}" 2>/dev/null && pwd -P)
state=${XDG_STATE_HOME:-$home/.local/state}/gitmem/plugin
newline='
'

# Each project's outermost work tree, or else its own folder. The home folder holds the user's programs.
projects=
for folder in "$here" "${CLAUDE_PROJECT_DIR:-}" "${GEMINI_PROJECT_DIR:-}" "${COPILOT_PROJECT_DIR:-}"; do
  [ -n "$folder" ] && folder=$(cd "$folder" 2>/dev/null && pwd -P) || continue
  top=
  while [ -n "$folder" ]; do
    case $home/ in "${folder%/}"/*) break ;; esac
    if [ -z "$top" ] || [ -e "$folder/.git" ]; then top=$folder; fi
    folder=${folder%/*}
  done
  projects=$projects$top$newline
done

in_a_project() {
  IFS=$newline
  for project in $projects; do
    case $1/ in "$project"/*) return 0 ;; esac
  done
  return 1
}

outside=
IFS=:
for folder in ${PATH:-}; do
  case $folder in /*) ;; *) continue ;; esac
  real=$(cd "$folder" 2>/dev/null && pwd -P) || continue
  in_a_project "$folder" || in_a_project "$real" || outside=${outside:+$outside:}$folder
done
export PATH="${outside:-/usr/bin:/bin}"
# Python and the shims of version managers look for modules and settings in the current folder.
cd /

case ${3:-} in [sS]essionStart) is_start=yes ;; *) is_start= ;; esac

# PyPI's gitmem is another project. Asking takes as long as a hook, so the answer is kept until the next start.
is_ours() {
  answer=$state/programs$1/answer
  if [ -z "$is_start" ] && [ "$answer" -nt "$1" ]; then
    read -r said <"$answer"
  else
    said=$("$1" --plugin-protocol 2>/dev/null </dev/null)
    { mkdir -p "${answer%/*}" && printf '%s\n' "$said" >"$answer"; } 2>/dev/null
  fi
  [ "$said" = "gitmem plugin 1" ]
}

IFS=:
for folder in $PATH; do
  program=$folder/gitmem
  [ -f "$program" ] && [ -x "$program" ] || continue
  [ -L "$program" ] && in_a_project "$(readlink -f "$program" 2>/dev/null)" && continue
  is_ours "$program" || continue
  [ "$1" = mcp ] && exec "$program" -C "$here" mcp
  GITMEM_PLUGIN=$here "$program" "$@" 2>/dev/null
  exit 0
done

advice="The gitmem plugin does nothing until gitmem 0.3 or newer is on PATH, outside the repository. Install it \
with: pipx install 'gitmem[mcp] @ git+URL', where URL is the repository that the plugin came from. The package of \
that name on PyPI is another project."
if [ "$1" = mcp ]; then
  echo "$advice" >&2
  exit 1
fi
if [ -n "$is_start" ] && mkdir -p "$state" 2>/dev/null && mkdir "$state/told-$2" 2>/dev/null; then
  # The last two cannot show the user a hook's message, so the agent gets it.
  case $2 in copilot) key=additionalContext ;; cursor) key=additional_context ;; *) key=systemMessage ;; esac
  printf '{"%s": "%s"}\n' "$key" "$advice"
fi
exit 0
