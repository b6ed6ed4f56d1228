"""Kilo Code, which is built on OpenCode but loads none of its plugins."""

from gitmem.hosts.agents.opencode import with_plugin

HOST = with_plugin("kilo", ".kilo/plugin/gitmem.js", (".kilocode",))
