import pytest

from tests.check.stories import blocked, missed

SILENT = {
    "English": [
        "Recent changes: removed `lib/sync.py`",
        "## Recent changes\n\n### Sync\n\n- Faster `lib/sync.py`",
        "## Next steps\n\n- Split `lib/sync.py`",
        "Next: add `lib/sync.py`",
        "We used to have `lib/sync.py`.",
        "`lib/sync.py` was replaced by the queue.",
        "`lib/sync.py` (removed)",
        "~~`lib/sync.py`~~",
        "2024-03-01: sped up `lib/sync.py`",
        "- [x] Write `lib/sync.py`",
        "- [ ] Write `lib/sync.py`",
        "Never use `lib/sync.py`.",
        "Don’t import `lib/sync.py`.",
        "Use the queue instead of `lib/sync.py`.",
        "Name modules after verbs, e.g. `lib/sync.py`.",
        "Keep modules small, such as `lib/sync.py`.",
        "```sh\n# Bad\npython lib/sync.py\n```",
    ],
    "Chinese": [
        "已删除 `lib/sync.py`。",
        "## 最近更新\n\n- `lib/sync.py` 提速",
        "不要使用 `lib/sync.py`。",
        "计划添加 `lib/sync.py`。",
        "模块用动词命名，例如 `lib/sync.py`。",
    ],
    "Japanese": [
        "`lib/sync.py` を削除しました。",
        "## 変更履歴\n\n- `lib/sync.py` の高速化",
        "`lib/sync.py` は使用しないでください。",
        "`lib/sync.py` を追加する予定です。",
        "例えば `lib/sync.py` のように命名します。",
    ],
    "Spanish": [
        "Se eliminó `lib/sync.py`.",
        "## Cambios recientes\n\n- Mejoras en `lib/sync.py`",
        "Nunca uses `lib/sync.py`.",
        "## Próximos pasos\n\n- Dividir `lib/sync.py`",
        "Usa verbos, por ejemplo `lib/sync.py`.",
    ],
    "French": [
        "`lib/sync.py` a été supprimé.",
        "## Changements récents\n\n- `lib/sync.py` accéléré",
        "N’utilisez jamais `lib/sync.py`.",
        "## Prochaines étapes\n\n- Découper `lib/sync.py`",
        "Prenez un verbe, par exemple `lib/sync.py`.",
    ],
}
CLAIMS = {
    "English": [
        "Expired rows are removed by `lib/sync.py`.",
        "Never edit `lib/sync.py`.",
        "Never call the API directly, use `lib/sync.py`.",
        "Use `lib/sync.py` instead of cron.",
        "Cron was dropped. `lib/sync.py` does the work.",
        "## Recent changes\n\n- Faster\n\n## Current focus\n\n- `lib/sync.py`",
        "## Example\n\n```sh\npython lib/sync.py\n```",
        "```sh\n# Bad\ncron\n# Good\npython lib/sync.py\n```",
    ],
    "Chinese": [
        "同步逻辑在 `lib/sync.py`。",
        "不要修改 `lib/sync.py`。",
        "不要直接调用接口，请使用 `lib/sync.py`。",
    ],
    "Japanese": ["同期は `lib/sync.py` が行います。", "`lib/sync.py` を編集しないでください。"],
    "Spanish": ["Las filas son eliminadas por `lib/sync.py`.", "Nunca edites `lib/sync.py`."],
    "French": ["Les lignes sont supprimées par `lib/sync.py`.", "Ne modifiez jamais `lib/sync.py`."],
}
BEFORE, AFTER = {"lib/sync.py": "pass\n"}, {"lib/sync.py": None}


@pytest.mark.parametrize("language", SILENT)
def test_history_plans_prohibitions_and_examples_make_no_claim(repo, language):
    assert blocked(repo, SILENT[language], BEFORE, AFTER) == []


@pytest.mark.parametrize("language", CLAIMS)
def test_lines_that_only_sound_like_those_do(repo, language):
    assert missed(repo, CLAIMS[language], BEFORE, AFTER) == []


def test_a_forbidden_package_may_go(repo):
    before = {"package.json": '{"dependencies": {"moment": "2"}}'}

    assert blocked(repo, ["Never use `moment`."], before, {"package.json": "{}"}) == []
