"""The made-up code of a seeded repository: modules in four languages, and their manifests."""

import json
from dataclasses import dataclass, field
from random import Random

NOUNS = """account address agent alert audit badge batch booking bucket bundle campaign cart channel charge
    claim contract coupon credit customer depot device digest driver export feed fleet grant invoice journal
    label ledger lease listing member meter notice offer order parcel payout permit policy quota quote receipt
    refund region report review route schedule shipment slot stock tariff tenant ticket token vendor""".split()
VERBS = """apply archive build cancel check close collect compute confirm expire fetch group issue load merge
    notify parse price publish queue rank record refresh render reserve resolve settle split sync""".split()
ROLES = "cache client handler mapper model policy queue reader rules service store worker writer".split()
FILES_PER_FOLDER = 20
FUNCTIONS_PER_FILE = 5
DEPENDENCIES = "axios dayjs express ioredis knex lodash pino react undici zod".split()
SCRIPTS = "build bundle e2e format lint migrate seed smoke storybook typecheck".split()


@dataclass(frozen=True)
class Language:
    top: str
    ending: str
    camel: bool
    header: str
    function: str


PYTHON = Language(
    "services",
    "py",
    False,
    '''"""Keeps each {noun} in step with its source."""

import logging
import os

logger = logging.getLogger(__name__)
{setting} = {value}
ENDPOINT = os.environ.get("{variable}", "")


class {type}:
    def __init__(self, client, clock):
        self.client = client
        self.clock = clock
''',
    '''

def {name}(client, {noun}_id, options=None):
    """Returns the {noun}s that are still open."""
    records = client.{verb}({noun}_id, timeout={number})
    if not records:
        logger.warning("no {noun} for %s", {noun}_id)
        return []
    return {callee}(client, [record for record in records if record.open], options)
''',
)
TYPESCRIPT = Language(
    "web",
    "ts",
    True,
    """// Keeps each {noun} in step with its source.
import {{ z }} from "zod";
import type {{ Client, Options }} from "../client";

export const {setting} = {value};
const endpoint = process.env.{variable} ?? "";

export class {type} {{
  constructor(private readonly client: Client) {{}}
}}
""",
    """
/** Returns the {noun}s that are still open. */
export async function {name}(client: Client, {noun}Id: string, options?: Options) {{
  const records = await client.{verb}({noun}Id, {{ timeout: {number} }});
  if (records.length === 0) {{
    throw new Error(`no {noun} for ${{{noun}Id}}`);
  }}
  return {callee}(client, records.filter((record) => record.open), options);
}}
""",
)
GO = Language(
    "internal",
    "go",
    True,
    """// Package {noun} keeps each {noun} in step with its source.
package {noun}

import (
	"context"
	"fmt"
	"os"
)

const {setting} = {value}

var endpoint = os.Getenv("{variable}")

type {type} struct {{
	client Client
}}
""",
    """
// Returns the {noun}s that are still open.
func {name}(ctx context.Context, client Client, {noun}ID string) ([]Record, error) {{
	records, err := client.{verb}(ctx, {noun}ID, {number})
	if err != nil {{
		return nil, fmt.Errorf("no {noun} for %s: %w", {noun}ID, err)
	}}
	return {callee}(ctx, client, records[0].ID)
}}
""",
)
RUST = Language(
    "crates",
    "rs",
    False,
    """//! Keeps each {noun} in step with its source.
use crate::client::{{Client, Error, Record}};

pub const {setting}: u32 = {value};

fn endpoint() -> String {{
    std::env::var("{variable}").unwrap_or_default()
}}

pub struct {type} {{
    client: Client,
}}
""",
    """
/// Returns the {noun}s that are still open.
pub fn {name}(client: &Client, {noun}_id: &str) -> Result<Vec<Record>, Error> {{
    let records = client.{verb}({noun}_id, {number})?;
    if records.is_empty() {{
        return Err(Error::Missing({noun}_id.to_owned()));
    }}
    {callee}(client, &records[0].id)
}}
""",
)
LANGUAGES = (PYTHON, TYPESCRIPT, PYTHON, TYPESCRIPT, GO, RUST)


@dataclass
class Module:
    language: Language
    path: str
    noun: str
    type: str
    setting: str
    value: int
    variable: str
    functions: list[str]
    #: What each function calls, and the figure in it that ordinary commits change.
    callees: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)

    @property
    def folder(self):
        return self.path.rpartition("/")[0]

    def text(self):
        parts = [self.language.header.format_map(vars(self))]
        for name, callee, number in zip(self.functions, self.callees, self.numbers, strict=True):
            verb = VERBS[len(name) % len(VERBS)]
            parts.append(
                self.language.function.format(
                    name=name, noun=self.noun, verb=verb, callee=callee, number=number
                )
            )
        return "".join(parts)


def modules(count: int, random: Random) -> list[Module]:
    """Folders of one language each. File names repeat across folders, as they do in real projects."""
    taken = set()

    def unique(*lists):
        while (words := tuple(map(random.choice, lists))) in taken:
            pass
        taken.add(words)
        return words

    made = []
    while len(made) < count:
        language = LANGUAGES[len(made) // FILES_PER_FOLDER % len(LANGUAGES)]
        folder = "/".join([language.top, *unique(NOUNS, NOUNS)])
        names = random.sample([(noun, role) for noun in NOUNS for role in ROLES], FILES_PER_FOLDER)
        members = []
        for noun, role in names:
            subject = unique(NOUNS, NOUNS, NOUNS)
            functions = [unique(VERBS, NOUNS, NOUNS, NOUNS) for _ in range(FUNCTIONS_PER_FILE)]
            members.append(
                Module(
                    language,
                    f"{folder}/{noun}_{role}.{language.ending}",
                    noun,
                    "".join(map(str.title, (*subject, role))),
                    "_".join([*subject, "limit"]).upper(),
                    random.randrange(100, 9000),
                    "_".join(["shop", *subject, "url"]).upper(),
                    [_spelled(words, language) for words in functions],
                )
            )
        for module in members:
            module.callees = [random.choice(random.choice(members).functions) for _ in module.functions]
            module.numbers = [random.randrange(10, 900) for _ in module.functions]
        made += members
    return made[:count]


def _spelled(words, language):
    return words[0] + "".join(map(str.title, words[1:])) if language.camel else "_".join(words)


@dataclass
class Manifests:
    scripts: list[str] = field(default_factory=lambda: list(SCRIPTS))
    dependencies: dict[str, str] = field(default_factory=lambda: dict.fromkeys(DEPENDENCIES, "^4.1.0"))
    node: int = 20
    go: str = "1.22"

    def files(self):
        package = {
            "name": "shop",
            "scripts": {name: f"node tools/run.js --step {step}" for step, name in enumerate(self.scripts)},
            "dependencies": self.dependencies,
        }
        return {
            "package.json": json.dumps(package, indent=2) + "\n",
            ".nvmrc": f"{self.node}\n",
            "go.mod": f"module example.com/shop\n\ngo {self.go}\n",
            "pyproject.toml": '[project]\nname = "shop"\nrequires-python = ">=3.12"\n'
            'dependencies = [\n  "fastapi>=0.110",\n  "sqlalchemy>=2.0",\n]\n',
            "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n\n[dependencies]\ntokio = "1.38"\n',
            "Makefile": "test:\n\tpytest\n\nrelease:\n\tcargo build --release\n",
            ".gitignore": "node_modules/\ndist/\ntarget/\n__pycache__/\n.env\n",
        }
