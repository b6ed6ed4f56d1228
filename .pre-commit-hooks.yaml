# always_run: a commit that only deletes files gives a hook no file names, and would skip it.
# language_version: without it, a project's older `default_language_version` would apply to gitmem too.
# verbose: pre-commit hides what a passing hook prints, and suspects pass.
- id: gitmem-check
  name: gitmem check
  description: Stops the commit, merge or push that would make agents' memory false.
  entry: gitmem hook git check
  language: python
  language_version: python3
  stages: [pre-commit, pre-merge-commit, pre-push]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: gitmem-fix
  name: gitmem fix
  description: The same check, which also rewrites each name that has exactly one successor.
  entry: gitmem hook git fix
  language: python
  language_version: python3
  stages: [pre-commit, manual]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: gitmem-review
  name: gitmem review
  description: Shows what a push makes false in agents' memory, and the lines most worth reading. It never blocks.
  entry: gitmem hook git review
  language: python
  language_version: python3
  stages: [pre-push, manual]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: gitmem-audit
  name: gitmem audit
  description: Finds all stale memory, with the commit that broke each line.
  entry: gitmem hook git audit
  language: python
  language_version: python3
  stages: [manual]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"
