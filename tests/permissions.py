"""Runs gitmem so that permission bits bind it, even where the tests run as root."""

import os
import shutil

import pytest

_DROP = ("setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all")


def unprivileged(repo, *args):
    if os.name == "posix" and os.geteuid():
        return repo.spawn("gitmem", *args)
    if not shutil.which("setpriv") or repo.spawn(*_DROP, "true").code:
        pytest.skip("permission bits do not bind this user")
    return repo.spawn(*_DROP, "gitmem", *args)
