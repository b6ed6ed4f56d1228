"""Puts gitmem's git hooks where they last, beside whatever else runs there, and takes them out again."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from gitmem.base.decoding import path_text
from gitmem.base.errors import GitmemError
from gitmem.hosts.git import hook_scripts, lefthook
from gitmem.hosts.git.hooks import CHECK_EVENTS, EVENTS, Hooks, commands_folder
from gitmem.hosts.protocol import NotPrivateError
from gitmem.hosts.wiring import hiding
from gitmem.hosts.wiring.site import Site
from gitmem.memory import disk
from gitmem.memory.workspace import Workspace
from gitmem.repo.hooks import add_config_hook, remove_config_hook, runs_config_hooks

#: Other tools that write their scripts anew, each by a word that its scripts hold.
_REWRITERS = {
    b"simple_git_hooks": "simple-git-hooks",
    b"overcommit": "Overcommit",
    b"created by husky": "Husky 4",
    b"#yorkie": "yorkie",
    b"cargo-husky": "cargo-husky",
    b"captainhook": "CaptainHook",
    b"grumphp": "GrumPHP",
}
_WAYS_TO_SHARE = "use git 2.54 or newer, or `gitmem install git --global` for all of them"


def install(workspace: Workspace, *, private: bool, everywhere: bool) -> list[str]:
    """Only with `everywhere` does it write in a folder of hooks that other repositories run."""
    repo = workspace.repo
    _refuse_unsafe_folder(hooks := Hooks(repo))
    if everywhere and (private or not hooks.is_shared):
        raise GitmemError(
            "--global is for a core.hooksPath that other repositories share, and is never private"
        )
    spares_folder = hooks.is_shared and not everywhere
    if spares_folder and not runs_config_hooks(repo):
        reason = f"other repositories run the hooks in {hooks.folder}"
        if private:
            raise NotPrivateError(f"{reason}; with git 2.54 or newer it can")
        if not hooks.lefthook_runs("pre-commit") and all(hook.problem for hook in hooks.found("pre-commit")):
            raise GitmemError(f"no git hook was set up, since {reason}; {_WAYS_TO_SHARE}")
    for event in () if spares_folder else EVENTS:
        hook_scripts.finish_interrupted(hooks.scripts(event)[-1])
        if not private and (hooks.in_work_tree or hooks.is_shared):
            _remove_private(hooks, event)
    lines = _add_to_lefthook(workspace, hooks, private)
    hooks = Hooks(repo)  # The configs may have changed.
    avoids_folder = spares_folder or (private and hooks.in_work_tree)
    lines[:0] = [_install(hooks, event, avoids_folder) for event in EVENTS]
    return [*lines, *_prepare_for_husky(hooks, private), *_remarks(hooks, private)]


def uninstall(workspace: Workspace, *, everywhere: bool) -> list[str]:
    hooks, lines = Hooks(workspace.repo), []
    if hooks.in_work_tree:
        _refuse_unsafe_folder(hooks)
    for event in EVENTS:
        for script in hooks.every_place(event):
            if (
                hooks.is_shared
                and not everywhere
                and (script.parent == hooks.folder or script in hooks.scripts(event))
            ):
                if hook_scripts.has_block(script):
                    lines.append(
                        f"{event}: kept for other repositories; `gitmem uninstall git --global` removes it"
                    )
                continue
            hook_scripts.finish_interrupted(script)
            # As a plain file in our script's place, a link's text would be no hook at all.
            restore = not hooks.is_text_link(hook_scripts.kept_as(script))
            hiding.release(hooks.repo, hooks.shown(script))
            if hook_scripts.remove(script, event, restore=restore):
                lines.append(f"{event}: removed from {hooks.shown(script)}")
        if remove_config_hook(hooks.repo, _config_name(event)):
            lines.append(f"{event}: removed from git's config")
    names = filter(None, (hooks.lefthook.shared, hooks.lefthook.local))
    commands = [lefthook.LefthookCommand(name, event) for name in names for event in EVENTS]
    return [*lines, *Site.of_repository(workspace).remove(commands)]


def _refuse_unsafe_folder(hooks: Hooks) -> None:
    if hooks.in_work_tree and not hooks.folder.is_relative_to(hooks.repo.common_dir):
        disk.inside(hooks.repo.root, hooks.folder)
    if hooks.folder.exists() and not hooks.folder.is_dir():
        raise GitmemError(f"git's hooks are off: {hooks.folder} is no folder; fix core.hooksPath")


def _add_to_lefthook(workspace: Workspace, hooks: Hooks, private: bool) -> list[str]:
    config, site = hooks.lefthook, Site.of_repository(workspace)
    if not config.exists:
        return []
    # lefthook prints a banner at each hook that it runs, so a reminder or review goes there only if it has that hook.
    # It also moves aside whatever script stands at a hook that its config gains.
    events = [
        event
        for event in EVENTS
        if config.has_hook(event) or (event in CHECK_EVENTS and not _is_anothers(hooks, hooks.folder / event))
    ]
    local = [config.command(config.local_name, event) for event in events]
    # Our own personal command does not count: the team may now want it too.
    present = {
        event
        for event, command in zip(events, local, strict=True)
        if (event in CHECK_EVENTS and hooks.framework_checks(event))
        or any(hook.where != command.path or not site.has(command) for hook in hooks.in_lefthook(event))
    }
    local = [command for command in local if command.event not in present]
    if private or not config.shared:
        return site.add(local, private=private)
    try:
        lines = site.add([config.command(config.shared, command.event) for command in local])
    except GitmemError as error:
        workspace.notify(f"only this clone gets the hook, since {error}")
        return site.add(local, private=True)
    lines += site.remove(local)
    written = hooks.shown(disk.in_work_tree(hooks.repo, hooks.repo.root / config.shared))
    return [*lines, f"Commit {written}: without gitmem, the command does nothing."] if lines else []


def _is_anothers(hooks: Hooks, script: Path) -> bool:
    return script.exists() and not hooks.is_lefthooks(script) and not hook_scripts.is_only_ours(script)


def _install(hooks: Hooks, event: str, avoids_folder: bool) -> str:
    job = "checks memory" if event in CHECK_EVENTS else "reviews memory" if event == "pre-push" else "reminds"
    first, script = hooks.scripts(event)[0], hooks.scripts(event)[-1]
    in_lefthook = next(hooks.in_lefthook(event), None) if hooks.lefthook_runs(event) else None
    # The scripts of lefthook and prek may hold the lines of an earlier install, which would now run twice.
    if (in_lefthook or (first != script and not hooks.husky)) and not avoids_folder:
        hook_scripts.remove(first, event)
    if in_lefthook and in_lefthook.problem:
        return f"{event}: is in {in_lefthook.where}, but {in_lefthook.problem}"
    if in_lefthook:
        return f"{event}: {job}, through {in_lefthook.where}"
    # At a push, the framework runs the check, which is no review.
    others = (hook for hook in hooks.found(event) if (event, hook.where) != ("pre-push", hooks.config_name))
    elsewhere = [hook.where for hook in others if not hook.problem]
    if elsewhere and (not hook_scripts.has_block(script) or avoids_folder):
        return f"{event}: already {job}, through {elsewhere[0]}"
    # A committed or shared script must not name a folder of this machine.
    if avoids_folder:
        return f"{event}: {_install_privately(hooks, event, job)}"
    fallback = commands_folder() if hooks.in_git_folder else None
    lines = hook_scripts.block(
        event, fallback, runs_lfs=script == first and hook_scripts.keeps_lfs_out(script)
    )
    if hooks.is_text_link(script):
        return (
            f"{event}: cannot be set up, since {hooks.shown(script)} is a link that this clone keeps as text; "
            "use a clone with core.symlinks=true"
        )
    changed = hook_scripts.add(script, lines, run_by_shell=hooks.husky)
    return f"{event}: {'now' if changed else 'already'} {job}, through {hooks.shown(script)}"


def _install_privately(hooks: Hooks, event: str, job: str) -> str:
    """For hooks whose folder is in the work tree, or serves other repositories."""
    if runs_config_hooks(hooks.repo):
        # Git adds the hook's arguments at the end of the command.
        body = "\n".join(path_text(hook_scripts.block(event, commands_folder())).splitlines()[1:-1])
        add_config_hook(hooks.repo, _config_name(event), event, f"hook() {{ {body}; }}; hook")
        return f"now {job}, through git's config"
    if hooks.is_shared:
        return f"is not set up, since other repositories share the folder; {_WAYS_TO_SHARE}"
    script = hooks.folder / event
    try:
        hiding.hide(hooks.repo, [hooks.shown(script)])
    except NotPrivateError as reason:
        return f"cannot be set up privately, since {reason}; with git 2.54 or newer it can"
    hook_scripts.add(
        script, hook_scripts.block(event, commands_folder(), runs_lfs=hook_scripts.keeps_lfs_out(script))
    )
    return f"now {job}, through {hooks.shown(script)}"


def _prepare_for_husky(hooks: Hooks, private: bool) -> Iterator[str]:
    if not (folder := hooks.husky_to_come):
        return
    lacking = [
        event
        for event in EVENTS
        if not (hooks.calls_gitmem(folder / event) or hooks.is_text_link(folder / event))
    ]
    if lacking and private:
        yield "Husky turns these off at the first `npm install`; run `gitmem install --private git` after it."
    elif lacking:
        for event in lacking:
            hook_scripts.add(folder / event, hook_scripts.block(event), run_by_shell=True)
        yield "Husky takes over at the first `npm install`, so its scripts have them too. Commit .husky/."


def _remove_private(hooks: Hooks, event: str) -> None:
    remove_config_hook(hooks.repo, _config_name(event))
    if hooks.in_work_tree:
        hiding.reveal(hooks.repo, hooks.shown(hooks.folder / event))
    if hooks.husky:
        hook_scripts.remove(hooks.folder / event, event)


def _remarks(hooks: Hooks, private: bool) -> Iterator[str]:
    written = [
        script for event in EVENTS for script in hooks.scripts(event) if hook_scripts.has_block(script)
    ]
    if not written:
        return
    if hooks.in_work_tree and not private and hooks.repo.ignores(hooks.shown(written[-1])):
        yield f"Git ignores {hooks.shown(written[-1].parent)}/, so the team gets none of this, unless you `git add -f` it."
    elif hooks.in_work_tree and not private:
        yield "These files are in the work tree. Commit them: without gitmem, they do nothing."
    elif hooks.is_shared:
        yield "That folder is not this repository's alone, so they run in every repository that shares it."
    elif hooks.husky:
        yield "Husky writes .husky/_ anew at each `npm install`; run `gitmem install --private git` after it."
    if not hooks.in_git_folder and not private and not shutil.which("gitmem"):
        yield f"They need gitmem on PATH: add {commands_folder()} to it."
    for tool in dict.fromkeys(filter(None, (_rewriter(hooks, script) for script in written))):
        yield f"{tool} writes its scripts anew, without gitmem's lines. Add `gitmem hook git EVENT` to its config."


def _rewriter(hooks: Hooks, script: Path) -> str | None:
    if hooks.is_lefthooks(script):
        return "lefthook"
    text = (hook_scripts.read(script) + hook_scripts.read(hook_scripts.kept_as(script))).lower()
    return next((tool for word, tool in _REWRITERS.items() if word in text), None)


def _config_name(event: str) -> str:
    return f"gitmem-{event}"
