"""The names by which memory knows a package: GoodJob is `good_job`, and Laravel is `laravel/framework`."""

import re
from functools import lru_cache

from gitmem.base.patterns import lazy
from gitmem.facts.words import squashed

#: Other spellings of languages and tools, squashed.
ALIASES = {
    **dict.fromkeys(["jdk", "openjdk", "jvm", "eclipsetemurin", "temurin"], "java"),
    **dict.fromkeys(
        ["orgspringframeworkboot", "springbootstarterparent", "springbootdependencies"], "springboot"
    ),
    "nodejs": "node",
    "golang": "go",
    "python3": "python",
    "cpython": "python",
    "rustc": "rust",
    "msrv": "rust",
    "net": "dotnet",
    "postgresql": "postgres",
    "tailwind": "tailwindcss",
    "nextjs": "next",
    "vuejs": "vue",
    "reactjs": "react",
    "nuxtjs": "nuxt",
    "expressjs": "express",
    "rubyonrails": "rails",
}
#: As part of a package's name these say nothing, and as a word in prose they seldom mean a package.
COMMON_WORDS = frozenset(
    "ai api app async auth base bin build cache cli client color com common config console context core"
    " crypto data date db debug dev diff docs env error errors events file files form framework fs git"
    " github go golang google html http id image io java js json lib link lint log logger logging main"
    " markdown mcp mock net node open org parser path php plugin process py python random request requests"
    " retry rs runtime rust schema sdk server sql stream sync system task test testing tests text time"
    " toml tools ts types typescript ui url util utils uuid version web worker workers xml yaml".split()
)
#: What other products publish bindings for.
_PLATFORMS = frozenset("react vue vue3 svelte solid angular next nuxt node vite postcss browser js".split())
#: What a scope calls the package that is the product itself.
_MAIN_PACKAGES = frozenset("core cli framework client server sdk api test material".split())
#: What a product adds to its name to get a free scope: `@sveltejs`, `@tauri-apps`, `@anthropic-ai`.
_SCOPE_ENDING = lazy(r"(?<=\w{3})(?:-?js|-(?:ai|apps|dev|io|hq|org))$")
#: Packages whose program has another name.
_PROGRAMS = {"typescript": "tsc", "@changesets/cli": "changeset", "@playwright/test": "playwright"}


@lru_cache(maxsize=1 << 14)
def canonical(name: str) -> str:
    plain = squashed(name.lower().replace("c++", "cpp").replace("c#", "csharp"))
    return ALIASES.get(plain, plain)


@lru_cache(maxsize=4096)
def names_of(package: str) -> frozenset[str]:
    """What memory may call this very package."""
    parts = re.split(r"[/:]", package.lstrip("@"))
    found = {package, "".join(parts[-2:])}
    is_scoped = package.startswith("@") and len(parts) == 2
    # `@clerk/nextjs` is Clerk for Next, and says nothing of Next's version.
    is_binding = is_scoped and canonical(parts[1]) in _PLATFORMS
    if parts[0] != "types" and canonical(parts[-1]) not in COMMON_WORDS and not is_binding:
        found.add(parts[-1])
    if len(parts) == 2 and parts[1] in ("framework", "core", "cli"):
        found.add(parts[0])
    if is_scoped and parts[0] != "types":
        maker = _SCOPE_ENDING.sub("", parts[0])
        product = "".join(word for word in parts[1].split("-") if word not in _PLATFORMS)
        if is_binding or product in _MAIN_PACKAGES or product in (maker, f"{maker}js"):
            found.update(
                name for name in (parts[0], maker) if canonical(name) not in COMMON_WORDS | _PLATFORMS
            )
        found.add(maker + (product or parts[1]))  # SvelteKit, TanStack Query
    return frozenset(map(canonical, found))


def program_of(package: str) -> str:
    """`@biomejs/biome` has the program `biome`, but `@nuxt/test` has none named `test`."""
    scope, _, name = package.rpartition("/")
    return _PROGRAMS.get(package) or (name if name in scope else package)


def versioned_by(variable: str) -> str:
    """The tool whose version a variable or input gives: `NODE_VERSION`, `python-version`. Else empty."""
    match = re.fullmatch(r"(?i)(\w[\w-]*?)[_-](?:version|ver|git_tag)", variable)
    return match[1].lower() if match else ""


@lru_cache(maxsize=4096)
def families_of(package: str) -> frozenset[str]:
    """The products that it is a part of: `hilt-android` is Hilt's, and `@radix-ui/react-tabs` is Radix's."""
    parts = re.split(r"[/:]", package.lstrip("@"))
    leading = [re.split(r"[-_.]", parts[-1])[0]]
    if package.startswith("@"):
        leading = [parts[0], parts[0].partition("-")[0]]
    return frozenset(map(canonical, leading)).difference(COMMON_WORDS, ["types"])
