"""Maven and Gradle, for Java and Kotlin. Gradle's scripts are programs, so only the usual forms are read."""

import re
from xml.etree import ElementTree

from gitmem.base.formats import read_toml, read_xml, string, table, without_comments
from gitmem.facts.ecosystems.declarations import Manifest

#: The ways in which a Gradle script names its Java. 1.8 is 8.
_JAVA = (
    r"(?:jvmToolchain\(|JavaLanguageVersion\.of\(|JavaVersion\.VERSION_|JvmTarget\.JVM_"
    r"|(?:Compatibility|jvmTarget) *= *[\"']?)(?:1[._])?(\d+)"
)
#: `"group:name:1.2"`
_COORDINATES = r"""["']([\w.-]+:[\w.-]+)(?::([^"':@]+))?[^"'\n]*["']"""
#: `group: "group", name: "name", version: "1.2"`
_NAMED_COORDINATES = (
    r"""group ?[:=] ?["']([\w.-]+)["'],\s*name ?[:=] ?["']([\w.-]+)["']"""
    r"""(?:,\s*version ?[:=] ?["']([^"'\n]+))?"""
)
#: `id("name") version "1.2"`, or `kotlin("jvm") version "2.0"`.
_PLUGIN = r"""\b(id|kotlin)[ (]+["']([\w.-]+)["']\)?(?: +version[ (]+["']([^"']+))?"""
_JAVA_PROPERTIES = tuple(
    "java.version maven.compiler.release maven.compiler.source maven.compiler.target".split()
)


def read(manifest: Manifest, text: str) -> None:
    if manifest.name == "pom.xml":
        _maven(manifest, read_xml(text))
    elif manifest.name.endswith(".toml"):
        _catalog(manifest, text)
    elif manifest.name.endswith(".properties"):
        if match := re.search(r"gradle-([\d.]+)-", text):
            manifest.declare("pins", "gradle", match[1])
    else:
        text = without_comments(text, "//")
        for name, version in re.findall(_COORDINATES, text):
            manifest.declare("depends", name, version)
        for group, name, version in re.findall(_NAMED_COORDINATES, text):
            manifest.declare("depends", f"{group}:{name}", version)
        for how, name, version in re.findall(_PLUGIN, text):
            manifest.declare("depends", name if how == "id" else "kotlin", version)
        for version in re.findall(_JAVA, text):
            manifest.declare("pins", "java", version)
        if manifest.name.startswith("settings."):
            included = " ".join(re.findall(r"\binclude(?:\s*\([^)]*|[ \t](?:,\s*|.)*)", text))
            projects = re.findall(r"""["']:?([\w:.-]+)["']""", included)
            manifest.workspace(
                [name.replace(":", "/") for name in projects], "build.gradle", "build.gradle.kts"
            )


def _maven(manifest: Manifest, project: ElementTree.Element) -> None:
    properties = {each.tag.rpartition("}")[2]: each.text or "" for each in project.findall("{*}properties/*")}
    manifest.package = project.findtext("{*}artifactId", "")
    manifest.declare("own", manifest.package, project.findtext("{*}version"))
    manifest.workspace([each.text or "" for each in project.findall("{*}modules/*")], "pom.xml")
    for name in _JAVA_PROPERTIES:
        manifest.declare("pins", "java", properties.get(name, "").removeprefix("1."))
    manifest.declare("pins", "kotlin", properties.get("kotlin.version"))
    for tag in ("dependency", "plugin", "parent"):
        for each in project.iterfind(f".//{{*}}{tag}"):
            version = each.findtext("{*}version", "")
            name = f"{each.findtext('{*}groupId', '')}:{each.findtext('{*}artifactId', '')}"
            manifest.declare("depends", name, properties.get(version.strip("${}"), version))


def _catalog(manifest: Manifest, text: str) -> None:
    data = read_toml(text)
    versions = table(data, "versions")
    for name, version in versions.items():
        manifest.declare("pins", name, version)
    for entry in (table(data, "libraries") | table(data, "plugins")).values():
        if isinstance(entry, str):
            name, version = re.split(r":(?=\d)|$", entry, maxsplit=1)
        else:
            coordinates = f"{string(entry, 'group')}:{string(entry, 'name')}"
            name = string(entry, "module") or string(entry, "id") or coordinates
            version = versions.get(string(entry, "version", "ref"), table(entry).get("version"))
        manifest.declare("depends", name, version)
