"""A small project with memory of every sort, and each command as one might run it there."""

AUTH = 'def verify_token(token):\n    return token.startswith("ok")\n'
BILLING = "def charge_card(card):\n    return card.pay()\n"
REFUND = "\n\ndef refund_card(card, amount):\n    return card.pay(-amount)\n"
FILES = {
    "src/auth.py": AUTH,
    "src/mail.py": "def send_receipt(order):\n    return order.mail()\n",
    "billing/cards.py": BILLING + REFUND,
    "package.json": '{"name": "shop", "scripts": {"lint": "eslint ."}}\n',
    "AGENTS.md": "Tokens are checked by `verify_token()`.\n\n"
    "Receipts are sent from `src/mail.py`.\n\n"
    "Cards are charged by `charge_card()`.\n\n"
    "Refunds go through `refund_card()`.\n\n"
    "Run `npm run lint` before a push.\n",
    "MEMORY.md": "# Memory\n\n- Deployed the queue yesterday.\n",
    ".gitmem/gotchas/retries.md": '---\nwatch: ["src/auth.py"]\n---\nThe gateway retries each call.\n',
    ".gitmem/notes.md": "- Invoices are numbered without gaps.\n",
}

READING = [
    ("check",),
    ("check", "--staged"),
    ("check", "--base", "HEAD"),
    ("load",),
    ("load", "src/auth.py", "--task", "send a receipt"),
    ("search", "refunds"),
    ("memories",),
    ("remind",),
    ("status",),
    ("pins",),
    ("task", "list"),
    ("task", "match", "release"),
    ("update",),
    ("notes",),
    ("dream",),
    ("dream", "--split", "AGENTS.md"),
]
WRITING = [
    ("init",),
    ("init", "--bank"),
    ("init", "CLAUDE.md"),
    ("remember", "Prices are kept in cents."),
    ("remember", "--replaces", "retries", "The gateway retries twice."),
    ("verify", "retries"),
    ("forget", "retries"),
    ("task", "add", "Release", "--step", "Tag it."),
    ("check", "--fix"),
    ("update", "--apply"),
    ("notes", "--apply"),
    ("dream", "--apply"),
    ("dream", "--split", "AGENTS.md", "--apply"),
]


def build(repo):
    """Its second commit, whose id is returned, makes the line about refunds false."""
    repo.stage(FILES)
    repo.git("commit", "-qm", "Open the shop", "--date", "2024-03-05T12:00:00Z")
    return repo.commit({"billing/cards.py": BILLING}, "Drop refunds")


def bytes_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
