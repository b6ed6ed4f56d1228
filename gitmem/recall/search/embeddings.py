"""Nearness in meaning, from a small model that runs on this machine. Needs the `semantic` extra."""

import hashlib
import sqlite3
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy
import onnxruntime
from tokenizers import Tokenizer, Truncation

from gitmem.base.errors import GitmemError
from gitmem.memory.config import Notify

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_WEIGHTS, _VOCABULARY = "onnx/model.onnx", "tokenizer.json"
_TOKEN_LIMIT = 256
_WORTH_A_NOTICE = 200
#: Unrelated sentences reach about this cosine, so a query may find nothing.
_UNRELATED = 0.2


class Model:
    def __init__(self, weights: Path, vocabulary: Path) -> None:
        tokenizer = Tokenizer.from_file(str(vocabulary))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_TOKEN_LIMIT)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(str(weights), options, ["CPUExecutionProvider"])
        stat = weights.stat()
        identity = repr((str(weights), stat.st_size, stat.st_mtime_ns))
        self.id = hashlib.sha256(identity.encode()).hexdigest()[:16]

    def embed(self, text: str) -> Any:
        """One text at a time: padding would make a vector depend on the others in its batch."""
        tokens = self._tokenizer.encode(text.encode("utf-8", "replace").decode())
        given = {
            "input_ids": tokens.ids,
            "attention_mask": tokens.attention_mask,
            "token_type_ids": tokens.type_ids,
        }
        inputs = {put.name: numpy.array([given[put.name]], numpy.int64) for put in self._session.get_inputs()}
        vector = self._session.run(None, inputs)[0][0].mean(axis=0)
        return (vector / numpy.linalg.norm(vector)).astype(numpy.float32)


def open_model(name: str, notify: Notify) -> Model:
    """From a folder, or by its Hugging Face name."""
    name = name or DEFAULT_MODEL
    try:
        return _loaded(*_model_files(name, notify))
    except Exception as error:  # The three libraries share no error type but this one.
        cause = (str(error).splitlines() or [repr(error)])[0]
        raise GitmemError(f"the model {name} cannot be loaded: {cause}; check `search_model`") from None


def fill(db: sqlite3.Connection, model: Model, notify: Notify) -> None:
    """Embeds the passages that have no vector from this model."""
    missing = db.execute(
        "SELECT id, heading, text FROM passages "
        "WHERE id NOT IN (SELECT passage FROM vectors WHERE model = ?)",
        (model.id,),
    ).fetchall()
    if len(missing) >= _WORTH_A_NOTICE:
        notify(f"embedding {len(missing):,} passages; later searches reuse them")
    for id_, heading, text in missing:
        vector = model.embed(f"{heading}\n{text}").tobytes()
        db.execute("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", (id_, model.id, vector))


def by_meaning(db: sqlite3.Connection, model: Model, query: str) -> dict[int, float]:
    rows: Sequence[tuple[int, bytes]] = db.execute("SELECT passage, vector FROM vectors").fetchall()
    if not rows:
        return {}
    vectors = numpy.frombuffer(b"".join(vector for _, vector in rows), numpy.float32).reshape(len(rows), -1)
    cosines = (vectors @ model.embed(query)).tolist()
    return {
        id_: (cosine - _UNRELATED) / (1 - _UNRELATED)
        for (id_, _), cosine in zip(rows, cosines, strict=True)
        if cosine > _UNRELATED
    }


@lru_cache(maxsize=1)
def _loaded(weights: Path, vocabulary: Path) -> Model:
    return Model(weights, vocabulary)


def _model_files(name: str, notify: Notify) -> tuple[Path, Path]:
    folder = Path(name).expanduser()
    if folder.is_absolute():
        weights = folder / _WEIGHTS
        return weights if weights.is_file() else folder / weights.name, folder / _VOCABULARY

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    def fetched(file: str) -> Path:
        # A download would ask the hub for news on every search.
        if isinstance(held := try_to_load_from_cache(name, file), str):
            return Path(held)
        notify(f"downloading {name} from Hugging Face, once")
        return Path(hf_hub_download(name, file))

    return fetched(_WEIGHTS), fetched(_VOCABULARY)
