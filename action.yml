name: gitmem
description: Says which of your coding agents' memory a change made false.
branding:
  icon: book-open
  color: purple

inputs:
  base:
    description: A branch, tag or commit to compare the checkout with. By default the event decides.
    default: ""
  fail-on:
    description: What fails the job (stale, suspect or never). By default `fail_on` in the team's config, else stale.
    default: ""
  comment:
    description: Whether to keep the report in one comment on the pull request. Needs write access to pull requests.
    default: "false"
  repair:
    description: >-
      Whether to keep one pull request with the trunk's safe fixes. It needs write access to contents and pull requests.
      In a run for a pull request, it only lets a bot's update of a version pass.
    default: "false"
  sarif-file:
    description: Where to write a SARIF report, relative to the workspace.
    default: ""
  working-directory:
    description: The folder of the checkout, relative to the workspace.
    default: "."
  token:
    description: For the comment and the repair, and for fetching where the checkout kept no credentials.
    default: ${{ github.token }}
  python-path:
    description: A Python 3.11 or newer to use, instead of setting one up.
    default: ""

outputs:
  stale:
    description: The number of stale findings.
    value: ${{ steps.check.outputs.stale }}
  suspect:
    description: The number of suspect findings.
    value: ${{ steps.check.outputs.suspect }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.check.outputs.report }}
  pull-request:
    description: The number of the repair's open pull request. Empty if there is none.
    value: ${{ steps.check.outputs.pull-request }}
  work-order:
    description: The path of a prompt that tells an agent which lines to read. It quotes untrusted text.
    value: ${{ steps.check.outputs.work-order }}

runs:
  using: composite
  steps:
    - id: python
      if: inputs.python-path == ''
      uses: actions/setup-python@e797f83bcb11b83ae66e0230d6156d7c80228e7c # v6.0.0
      with:
        python-version: "3.11 - 3.13"
        update-environment: false

    # -I keeps the checkout, which may be a stranger's, off Python's import path.
    - id: install
      name: Install gitmem
      shell: bash
      env:
        PYTHON: ${{ inputs.python-path || steps.python.outputs.python-path }}
        BIN: ${{ runner.os == 'Windows' && 'Scripts' || 'bin' }}
        SET_UP_HERE: ${{ runner.os == 'Linux' && inputs.python-path == '' }}
      run: |
        # Outside /opt/hostedtoolcache, as in a container, setup-python's builds find libpython only by
        # this variable, which it does not export when told to leave the environment alone.
        if [ "$SET_UP_HERE" = true ]; then
          export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
          echo "libraries=$LD_LIBRARY_PATH" >>"$GITHUB_OUTPUT"
        fi
        venv="$RUNNER_TEMP/gitmem-venv"
        # Giving the environment a pip of its own takes as long as the rest of the install.
        if "$PYTHON" -I -m pip --version >/dev/null 2>&1; then
          "$PYTHON" -I -m venv --clear --without-pip "$venv"
          set -- "$PYTHON" -I -m pip --python "$venv/$BIN/python"
        else
          "$PYTHON" -I -m venv --clear "$venv"
          set -- "$venv/$BIN/python" -I -m pip
        fi
        "$@" install --quiet --disable-pip-version-check --no-compile \
          --constraint "$GITHUB_ACTION_PATH/requirements-dev.txt" "$GITHUB_ACTION_PATH"
        echo "python=$venv/$BIN/python" >>"$GITHUB_OUTPUT"

    - id: check
      name: Check memory
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        LIBRARIES: ${{ steps.install.outputs.libraries }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_REPAIR: ${{ inputs.repair }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: |
        [ -z "$LIBRARIES" ] || export LD_LIBRARY_PATH="$LIBRARIES"
        "$PYTHON" -I -m gitmem.hosts.github
