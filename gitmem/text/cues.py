"""The one table of the words by which memory tells history, plans, forbids, illustrates, orders or warns.

Each is a regular expression, matched in lower case. Code spans stand as runs of `§`.

- `history_`, `retired_`, `plan_`, `forbid_` and `example_heading`: silence all that is under a heading or a label.
- `key_`, `stressed_`, `rule_` and `background_heading`: how much a section is worth. They match from a word's start.
- `still_true`: a date in this heading says how fresh it is, or when something falls due, and makes it no diary.
- `log`: a date in or under this heading is that of an event.
- `rule`, `advice`: the line orders, or warns. `order`: it opens with its rule.
- `sentence`: silences its sentence. `clause`: its clause. `onward`: its clause from there on.
- `example`: the rest of its sentence or brackets only illustrates.
- `tag`: as in "`sync.py` (removed)", silences what it follows.
- `disfavoured`: its clause still says that a path is there, but may outlive it.
- `pivot`: starts a new clause, as "use" does in "never call X, use Y".
- `creates`: the path that follows is yet to be made. `output`: something is written to it.
- `style`: the names nearby show how to spell one.
- `prescribes`: the line tells people what to choose. `other_project`: § is a project to go and look at.
- `not_yet`: the line says that something is missing, or is still to come.
- `guidance`: the line tells its reader how to work, and so says nothing that code could make false.
- `perishable`: the line gives what soon changes, such as a default, a limit or the latest of something.
- `stack`: a heading or label under which plain words name dependencies.
"""

# What one may be told never to do to a thing that is there.
_HANDLING = (
    "edit|hand-edit|modify|change|touch|alter|update|delete|remove|rename|move|overwrite|bypass|skip|forget"
    "|disable|break|reformat|format|reorder|regenerate|duplicate|ignore|omit|lower|raise|bump|upgrade|downgrade"
    "|editing|modifying|changing|touching|deleting|removing|bypassing|skipping|be"
)
_ENDED = (
    "removed|deleted|dropped|renamed|moved|replaced|retired|merged|split|extracted|migrated|superseded"
    "|consolidated|folded|eliminated|reverted|rewritten|abandoned|inlined|switched|upgraded|downgraded|bumped"
)
_DONE = (
    f"{_ENDED}|added|fixed|implemented|created|updated|refactored|introduced|completed|changed|resolved|tried"
)

ENGLISH = {
    "history_heading": r"recent(ly)? (\w+ ){0,2}(changes?|work|updates?|activity|commits|fixes|additions|progress"
    r"|improvements|accomplishments|achievements|completed|added|fixed|decisions|sessions?|refactor\w*)"
    r"|^\W*(change ?log|history|done|completed?|fixed|resolved|archived?|before|old|previous(ly)?|legacy)\W*$"
    r"|(version|change|project|migration|revision|session|release|fix|development|update) (history|log)"
    r"|\b(work|dev|activity|daily) ?log\b|^\W*(journal|diary)\W*$|\bsession notes\b"
    r"|(latest|last|past|previous|earlier) (changes?|work|updates?|sessions?|versions?|architecture|approach)"
    r"|\b(completed|resolved|finished) (\w+ )?(work|tasks|items|issues|features|milestones|phases?)"
    r"|what('s| was| has)? (changed|new|done|removed)|release notes|\bhistorical\b|post-?mortem|evolution of"
    r"|\bsession \d|\((\w+ly )?(completed?|done|resolved|old|legacy|before)\)|^\W*v?\d+\.\d+\.\d+|^\W*(before|old) ?[(:]",
    "retired_heading": r"\b(removed|deprecated|deleted|retired|superseded|obsolete|rejected)\b|alternatives considered",
    "key_heading": "gotcha|pitfall|caveat|warning|known (issue|bug|problem|limit)|troubleshoot|never|don't|do not"
    "|command|focus|in progress|current (work|state|status|task)",
    "stressed_heading": "important|critical|constraint|lesson|learning|next step|priorit|active (decision|work)"
    "|open (question|issue|consideration)|attention",
    "rule_heading": r"rule|convention|decision|style|test(s|ing)\b|build|set-?up|workflow|always|must",
    "background_heading": "overview|introduction|about|structure|layout|director|tree|references|resources"
    "|table of contents|features|what works",
    "still_true": r"current|as of|updated|verified|since|\b(until|deadline|due)\b",
    "log": r"\b(sessions?|log|journal|diary|stand-?up|meeting|progress|notes|update|day|week|changes)\b",
    "rule": r"(must|mustn't|never|always|do not|don't|only (if|when|after)|forbidden|mandatory)\b",
    "order": r"(^[\W\d]{0,9}|[.:!] [*_]{0,2})(always|never|do not|don't|you must)\b",
    "advice": r"\b(gotcha|beware|caveat|careful|otherwise|because|avoid|make sure|instead of)\b",
    "plan_heading": r"next steps?|\bto-?dos?\b|roadmap|backlog|\bplanned\b|\bfuture\b|upcoming|wish ?list|\bideas\b"
    r"|what'?s (left|next)|remaining (work|tasks)|\bpropos(ed|als?)\b|(migration|implementation|refactor\w*) plan"
    r"|^\W*(next|plans?|later|pending)\W*$",
    "forbid_heading": r"\b(forbidden|prohibited|banned|anti-?patterns?)\b|❌|🚫|(do not|don'?t|never) use"
    r"|^\W*(bad|wrong|incorrect|avoid|don'?t|not this)\W*($|\(|examples?|patterns?|usage)|\bto avoid\W*$",
    "example_heading": r"\bexamples?\b|\bsamples?\b|\btemplate\W*$|\be\.g\.\W*$",
    "sentence": rf"^\W*(we |i )?(also |recently |just |successfully )?({_DONE})\b(?!-| (by|when|on|at|via|if|for)\b)"
    r"|^\W*(next|todo|planned|plan|future|later|idea|recent(ly)?( changes?)?|history|previous(ly)?|before|old|done"
    r"|was|formerly|deprecated|bad|wrong|incorrect|avoid|next steps?|(forbidden|prohibited|banned)( \w+){0,2})\W{0,3}:"
    r"|^\W*(❌|🚫)",
    "clause": rf"\b(was|were|had|(has|have) (\w+ )?been|(we|i) (have |\w+ly )?({_DONE}))\b"
    rf"|§ ({_ENDED}) (to|from|into|in|as)\b|\b({_ENDED}) (§|from\b|away\b|the (old|legacy))"
    r"|\b(no longer|not any ?more|any ?more|previously|formerly|originally|historically)\b"
    r"|\bused to (be|live|have|use|call|run|exist|hold|do)\b|\b(we|i|it|they) used to\b"
    r"|\b(commit|tag|branch|revision|release)s? (that|which) (still )?(contains?|has|have)\b"
    r"|\b(is|are) \**(now )?\**(gone|history)\b"
    rf"|\b(is|are) (now|being) ({_ENDED})\b|\b(is|are) (replaced|superseded) (by|with) §"
    rf"|\b(will|to|should|may|might|could) (\w+ly |soon )?be ({_DONE})\b|\b(plan|plans|planning|going|intend) to\b"
    r"|\b(we|i)('ll| will)\b|\bnot yet\b|\beventually\b|\bin the future\b|\bwill (live|move|replace|become)\b"
    r"|\b(is|are) (forbidden|banned|prohibited|discouraged|not (allowed|used|supported|needed|available))\b"
    r"|\b(does not|doesn't|do not|don't) exist\b|\bif (it |they |one )?(is |are )?(present|exists?|available)\b"
    r"|\bif (an? |the )?§+ (\w+ )?(exists|is present|is missing)|\b(must|should) not be used\b",
    "onward": rf"\b(never|do not|don't|(must|should|does|can|will) ?not|(must|should|does|ca|wo)n't|avoid|stop)\b"
    rf"(?!\W{{0,4}}(\w+ly |ever |hand-?|try to )?({_HANDLING})\b)"
    r"|\b(instead of|rather than|in place of|in favou?r of|unlike|versus|vs\.?|replaces|replacing|supersedes"
    r"|no need (to|for)|there (is|are) no|the (old|former|removed|previous)|successor|(removal|elimination) of)\b"
    r"|\b(no|without) [a-z@][\w@./-]*+(?= ?(needed|required|here|[,;.)|]|$))"
    r"|\b(sibling|sister|companion) (project|repo|repository)\b"
    r"|\b(migrat|mov|switch|port|upgrad)(e|ed|es|ing|ion)? (away |over )?(from|off)\b"
    r"|\b(not|no|without|nor)\W{1,4}(in |the |a |an |via |use |using |from )?(§|[a-z]*[./_]\w)"
    r"|(?<=§ )((must|should) )?((be|stays?|remains?) )?(under|below|above|(less|more|greater) than) [\d§]"
    r"|(?<=§ )over\b|, not\b|\(not\b|^\W*(delete|remove|drop) (the )?§|❌",
    "example": r"\be\.g\b|\beg[.:,]|\b(for (example|instance)|such as|something like"
    r"|examples?( \w+)?\W{0,2}:)|\blike\W{1,3}(§|\w+[_./]\w)"
    r"|\bnaming( conventions?| style| pattern|\W{0,2}:)"
    r"|\b(suppose|imagine|hypothetical)\b|^\W*[✅✓]\W*((good|correct|right|do|yes)\W+)?§[§,\s]*$",
    "tag": rf"{_ENDED}|deprecated|obsolete|legacy|gone|planned|todo|future|proposed|optional|if present"
    r"|✅ ?(fixed|resolved)",
    "disfavoured": r"\b(deprecated|obsolete|(is|are) (now )?dead)\b",
    "pivot": r"use|but|prefer|always|run|call|see|so|go through|put|import|it|which|because|and (?:use|now)|now",
    "creates": r"\b(creat|generat|writ|output|produc|sav|publish|emit)\w*\b[^.]*$|\badd (a|an|new|`)",
    "style": r"\b(snake|camel|pascal|kebab|upper|train)[ _-]?case|\bnaming (conventions?|styles?|rules?)\b"
    r"|\b(relative|absolute) (paths?|links?|imports?)\b",
    "output": r"\b(writ\w+|sav\w+|outputs?|export\w*|dump\w*|log(s|ged)|cach(es|ed)|download\w*|generate[sd])"
    r" (\w+ ){0,2}(to|into|at) \W?$|\boutput(\W{0,2}:| (of [^.]{1,30} )?is\b)[^.`]{0,30}`?$",
    "prescribes": r"\b(use|prefer\w*|always|must|should|only|conventions?|stick|pick|choose|go with|give|apply)\b"
    r"|\b(all|every|each|for \w*\s?\w+s|\w+s (have|get|are|take))\b",
    "other_project": r"\b(check|see|consult|browse|study|look (at|in)|refer to|ported from|copied from) [`*]*§[`*]* for\b"
    r"|§[`*]* (repo|repository|codebase)\b|\b(repos?|repositor(y|ies))\b[^.;]{0,40}§",
    "not_yet": r"\bnot (yet|\w+ yet|currently|implemented|supported|available)\b|\b(planned|todo|for now)\b"
    r"|\b(there is|there are|has|have|currently) no\b|\b(does|do)( not|n't) (yet|support|have)\b"
    r"|\bno \w+ (\w+ )?yet\b|\[ \]|\bcoming soon\b",
    "guidance": r"^[\W\d]*(\w+( \w+)?\W{0,3}:\W+)?(always|never|do not|don't|prefer|avoid|keep|write|be|ask|try|make"
    r"|ensure|follow|consider|remember|think|focus|explain|please|you|when|if|only|no|use)\b|\b(should|must)\b",
    "perishable": r"\b(defaults?|latest|current(ly)?|now|today|max(imum)?|min(imum)?|timeout|port|limit|version)\b",
    "stack": r"dependenc|\bstack\b|librar|framework|technolog|packages|tooling|\btools\b|built with|\bcrates\b"
    r"|\bgems\b|(^\W*|system |software |technical |runtime |build )requirements|prerequisites",
}

CHINESE = {
    "history_heading": r"最近|近期|更新(日志|记录|历史)|变更(记录|历史|日志)|历史|已完成|已(删除"
    r"|移除|废弃|弃用)|更新紀錄|歷史",
    "key_heading": "注意|命令|已知|焦点|当前",
    "stressed_heading": "重要|下一步",
    "rule_heading": "规范|决策",
    "background_heading": "概述",
    "still_true": "当前",
    "rule": "必须|禁止|不要|务必",
    "plan_heading": r"下一步|待办|计划|路线图|未来|后续|待辦|計劃",
    "forbid_heading": r"禁止使用|反模式|错误(示例|做法|写法)",
    "example_heading": r"示例|例子|範例",
    "sentence": r"^\W*(下一步|待办|计划|之前|以前|修复|新增)[：:了]",
    "clause": r"已(经)?被?(删除|移除|废弃|弃用|重命名|迁移|替换|改为|合并|刪除)|(删除|移除|去掉|替换|迁移|重命名|添加)了"
    r"|不再|曾经|以前|原来|原先|之前(是|使用|用)|计划|打算|将(要|会)?(添加|新增|删除|移除|迁移)|尚未|待(实现|添加)",
    "onward": r"(不要|禁止|切勿|请勿|避免|严禁|不得|别)(?!(直接|手动|随意)*(修改|编辑|改动|删除"
    r"|更改|绕过))|而不是|而非|不(使)?用",
    "example": r"例如|比如|譬如|举例|示例[：:]|如[：:]",
    "tag": r"已删除|已移除|已废弃|已弃用|计划中|待实现",
    "pivot": r"请|应|改用|使用|而是|用",
    "creates": r"创建|生成|新建|输出",
    "stack": r"技术栈|依赖|框架|技術棧",
}

JAPANESE = {
    "history_heading": r"最近の|変更(履歴|点)|更新履歴|履歴|完了(した|済み)|経緯|過去の|削除済み|廃止",
    "key_heading": "既知|コマンド",
    "stressed_heading": "制約|次のステップ",
    "rule_heading": "規約|決定",
    "background_heading": "概要",
    "still_true": "現在",
    "rule": "必ず|しないで",
    "plan_heading": r"次のステップ|今後|予定|残(り|って|タスク|作業)|ロードマップ|将来",
    "forbid_heading": r"使用禁止|アンチパターン|悪い例",
    "example_heading": r"例\W*$|サンプル",
    "sentence": r"^\W*(次|予定|以前|旧)[：:]",
    "clause": r"(削除|廃止|移行|置換|変更|改名|統合|移動|追加|修正)(され|し)(まし)?た|(削除|廃止"
    r"|移行)済み|置き換え(られ)?(まし)?た"
    r"|以前|かつて|予定|(使わ|使用し|利用し|用い)(ない|ません|ては(いけ|なら))|(使用|利用)(は"
    r"|を)?(禁止|避け)|非推奨|の代わり|ではなく"
    r"|を(削除|廃止)\W*$|た\W*$",
    "example": r"例えば|たとえば|例[：:]",
    "tag": r"削除済み|廃止|予定|非推奨",
    "pivot": r"代わりに",
    "stack": r"技術|依存|ライブラリ|フレームワーク|ツール",
}

SPANISH = {
    "history_heading": r"cambios recientes|últimos cambios|historial|registro de cambios|\bcompletad[oa]s?\b|obsolet[oa]s?",
    "key_heading": "comando",
    "still_true": "actual",
    "rule": r"(nunca|siempre)\b",
    "plan_heading": r"próximos pasos|siguientes pasos|pendientes?\b|hoja de ruta|por hacer|\bfutur[oa]s?\b",
    "forbid_heading": r"prohibid[oa]s?|antipatr",
    "example_heading": r"\bejemplos?\b",
    "sentence": r"^\W*(eliminad|borrad|renombrad|añadid|migrad|corregid|reemplazad)[oa]s?\b(?! por)"
    r"|^\W*(pendiente|siguiente|antes)\W{0,3}:",
    "clause": r"\b(fue|fueron|era|eran|ha sido|han sido|ya no|anteriormente|antiguamente|obsolet[oa]s?)\b"
    r"|\bse (eliminó|eliminaron|borró|quitó|renombró|movió|reemplazó|migró|añadió|ha (eliminado|quitado|movido))"
    r"|\b(eliminamos|quitamos|migramos|reemplazamos|planeamos|vamos a|se (añadirá|eliminará|creará)|todavía no|aún no)",
    "onward": r"\b(nunca|jamás|no) (us[ae]r?s?|utili[cz][ae]r?s?|import[ae]r?s?|llam[ae]r?s?|ejecut[ae]r?s?|cre[ae]r?s?)\b"
    r"|\bevit[ae]r?\b(?! (editar|modificar))|\ben (lugar|vez) de\b",
    "example": r"\bpor ejemplo\b|\bp\. ?ej\b|\bejemplos?:",
    "tag": r"eliminad[oa]|obsolet[oa]|pendiente|planificad[oa]",
    "pivot": r"usa|usar|utiliza|pero|sino",
    "creates": r"\b(crea|genera)\w*\b[^.]*$",
    "guidance": r"^[\W\d]*(\w+( \w+)?\W{0,3}:\W+)?(always|never|do not|don't|prefer|avoid|keep|write|be|ask|try|make"
    r"|ensure|follow|consider|remember|think|focus|explain|please|you|when|if|only|no|use)\b|\b(should|must)\b",
    "perishable": r"\b(defaults?|latest|current(ly)?|now|today|max(imum)?|min(imum)?|timeout|port|limit|version)\b",
    "stack": r"dependencias|tecnolog|bibliotecas|librerías",
}

FRENCH = {
    "history_heading": r"(changements|modifications|travaux) récent|derni(ers|ères) (changements|modifications)|historique"
    r"|journal des|\bterminée?s?\b|\bsupprimée?s?\b|\bsuppression\b|obsolètes?",
    "key_heading": "piège|état actuel",
    "stressed_heading": "règle",
    "rule_heading": "décision",
    "still_true": r"actuel|à jour|\b(depuis|état|màj)\b",
    "rule": r"(jamais|toujours)\b",
    "plan_heading": r"prochaines étapes|à faire|feuille de route|\bprévue?s?\b|à venir",
    "forbid_heading": r"\binterdite?s?\b|à éviter",
    "example_heading": r"\bexemples?\b",
    "sentence": r"^\W*(supprimé|retiré|renommé|ajouté|migré|corrigé|remplacé)e?s?\b(?! par)"
    r"|^\W*(à faire|prévu|avant|ensuite)\W{0,3}:",
    "clause": r"\b(a été|ont été|étaient|était|auparavant|anciennement|autrefois|obsolètes?|pas encore|nous allons)\b"
    r"|\bn(e |')\w+ plus\b|\b(avons|on a) (supprimé|retiré|remplacé|renommé|migré)|§\W{0,3} (supprimé|retiré)e?s?\b"
    r"|\bser(a|ont) (ajouté|supprimé|créé|remplacé)|\bprévue?s?\b",
    "onward": r"\b(ne (jamais|pas)|jamais) (utiliser|importer|appeler|lancer|créer)|\bn'(utilise"
    r"|importe|appelle)z? (jamais|pas)"
    r"|\bévite[rz]?\b(?! de (modifier|toucher))|\bau lieu d|\bplutôt qu|\bl'ancien",
    "example": r"\bpar exemple\b|\bp\. ?ex\b|\bexemples? ?:|\bex ?:",
    "tag": r"supprimée?s?|obsolète|prévue?|retirée?s?",
    "pivot": r"utilise[rz]?|mais|préfére[rz]",
    "creates": r"\b(cré|gén[éè]r)\w*\b[^.]*$",
    "stack": r"dépendances|bibliothèques|pile technique",
}

GERMAN = {"key_heading": "befehl", "rule": r"(niemals|immer)\b"}
RUSSIAN = {"key_heading": "команд", "stressed_heading": "важно", "rule": r"(никогда|всегда|нельзя)\b"}

LANGUAGES = (ENGLISH, CHINESE, JAPANESE, SPANISH, FRENCH, GERMAN, RUSSIAN)


def in_any_language(cue: str) -> str:
    return "|".join(language[cue] for language in LANGUAGES if cue in language)
