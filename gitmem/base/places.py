"""Where gitmem keeps things outside a repository.

The per-prompt reminder imports this, so it uses `os` alone.
"""

import os


def global_store() -> str:
    chosen = os.environ.get("GITMEM_HOME")
    return os.path.abspath(os.path.expanduser(chosen)) if chosen else os.path.join(config_home(), "gitmem")


def config_home() -> str:
    return _base("XDG_CONFIG_HOME", ".config")


def state_folder() -> str:
    return os.path.join(_base("XDG_STATE_HOME", ".local/state"), "gitmem")


def cache_folder() -> str:
    return os.path.join(_base("XDG_CACHE_HOME", ".cache"), "gitmem")


def _base(variable: str, default: str) -> str:
    # The XDG specification has a relative value ignored.
    chosen = os.environ.get(variable, "")
    return chosen if os.path.isabs(chosen) else os.path.join(os.path.expanduser("~"), *default.split("/"))
