def test_a_fact_is_kept_listed_and_forgotten(repo):
    entry_id = repo.remember("--- Tokens expire: after an hour.", "--path", "src/**")

    [entry] = repo.gitmem("memories", "--format", "json").json["entries"]
    assert (entry["id"], entry["text"]) == (entry_id, "--- Tokens expire: after an hour.")
    assert repo.gitmem("forget", "tokens-expire").code == 0
    assert repo.gitmem("memories", "--format", "json").json["entries"] == []
