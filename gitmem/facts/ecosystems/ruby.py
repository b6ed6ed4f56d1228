"""Bundler and Rake. Their files are programs, so only the usual forms are read."""

import re

from gitmem.base.formats import without_comments
from gitmem.facts.ecosystems.declarations import Include, Manifest

#: `gem "name", "~> 1.2"`, or a gemspec's `add_dependency`.
_GEM = r"""(?m)(?:^[ \t]*gem|\.add_\w*dependency)[ (]+["']([\w.-]+)["'](?:\s*,\s*["']([^"']+)["'])?"""
#: `task :name`, `namespace :name`, or a library's `RakeTask.new(:name)`.
_TASK = r"""(?m)^([ \t]*)(namespace|(?:multi)?task|[\w:]+Task\.new(?=[ (]+[:"']))[ (]+[:"']?([\w:%-]*[\w%])"""


def read(manifest: Manifest, text: str) -> None:
    text = without_comments(text, "#")
    for name, spec in re.findall(_GEM, text):
        manifest.declare("depends", name, spec)
    if match := re.search(r"""(?m)^ruby[ (]+["']([^"']+)""", text):
        manifest.declare("pins", "ruby", match[1])
    if match := re.search(r"""required_ruby_version\s*=\s*["']([^"']+)""", text):
        manifest.declare("requires", "ruby", match[1])
    for path in re.findall(r"""(?m)^[ \t]*eval_gemfile[ (]+["']([^"'#]+)["']""", text):
        manifest.to_include.append(Include((path,), read, optional=True))
    if re.search(r"(?m)^[ \t]*gem[ (]+[a-z_]", text) and manifest.name == "gemfile":
        manifest.unread = "it computes a gem's name"
    manifest.fragment = manifest.name.endswith(".rake")
    namespaces: list[tuple[int, str]] = []
    for indent, word, name in re.findall(_TASK, re.sub(r"#\{[^}\n]*\}", "%", text)):
        namespaces = [space for space in namespaces if space[0] < len(indent)]
        if word == "namespace":
            namespaces.append((len(indent), name))
        else:
            manifest.computed_task("rake", ":".join([*(space for _, space in namespaces), name]))
