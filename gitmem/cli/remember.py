import click

from gitmem.cli.console import TAKES_TEXT, format_option, notice, open_workspace, say, say_json, text_argument
from gitmem.memory.remembering import remember
from gitmem.recall.search.near import near_notice


@click.command("remember", context_settings=TAKES_TEXT)
@click.argument("text")
@click.option("--category", metavar="NAME", help="Its folder, such as gotchas, decisions or conventions.")
@click.option("--path", "paths", metavar="GLOB", multiple=True, help="Load it when these files are touched.")
@click.option("--watch", metavar="PATH[#SYMBOL]", multiple=True, help="Make it suspect once this changes.")
@click.option("--replaces", metavar="ID", help="Archive this entry in its favour.")
@click.option("--always", is_flag=True, help="Never let it age out of the budget.")
@click.option("--branch", is_flag=True, help="Load it on this branch alone.")
@click.option("--local", is_flag=True, help="Keep it in this clone, uncommitted.")
@click.option("--global", "everywhere", is_flag=True, help="Keep it for you, in every repository.")
@format_option
def command(
    text: str,
    category: str | None,
    paths: tuple[str, ...],
    watch: tuple[str, ...],
    replaces: str | None,
    always: bool,
    branch: bool,
    local: bool,
    everywhere: bool,
    form: str,
) -> None:
    """Keep a fact, and print its id. With - for TEXT, read it from stdin."""
    if branch + local + everywhere > 1:
        raise click.UsageError("Choose one of --branch, --local and --global.")
    if watch and everywhere:
        raise click.UsageError("Global memory is never judged against a repository, so it cannot --watch.")
    workspace = open_workspace()
    text = text_argument(text)
    fingerprints = {}
    if watch:
        from gitmem.check.watches import fingerprint_targets

        fingerprints = fingerprint_targets(workspace, watch)
    kept = remember(
        workspace,
        text,
        store="global" if everywhere else "local" if local else "team",
        category=category,
        paths=paths,
        watch=fingerprints,
        this_branch=branch,
        always=always,
        replaces=replaces,
    )
    if not kept.new:
        notice(
            f"already remembered as {kept.id}, so nothing was added; to change its options, use --replaces"
        )
    elif not replaces:
        for line in near_notice(workspace, text, kept):
            notice(line)
    if form == "json":
        say_json({"id": kept.id, "store": kept.store, "new": kept.new})
    else:
        say(kept.id)
