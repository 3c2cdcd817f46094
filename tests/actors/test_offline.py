"""The embedded engine: the real t5-small, and tiny models in the shape of the other families."""

import json
import socket

import numpy as np
import pytest
import sentencepiece
from ctranslate2.specs import TransformerSpec, common_spec
from ctranslate2.specs.model_spec import visit_spec

from ops.benchmarks.offline import readable_share
from subtroupe import BadInput, load_settings, replay, score, translate
from subtroupe.actors.gateway.offline.condensing import condensed
from subtroupe.actors.gateway.offline.families import Direction, Family
from subtroupe.actors.gateway.offline.segments import joined, segments_of
from subtroupe.events.stored import ModelCalled
from tests.support import SAMPLE, Studio, texts_of, timings_of

WIDTH = 8


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path, None, "")


def test_without_a_key_the_sample_comes_out_in_german(studio):
    source = studio.episode()
    report = studio.translate(source)
    output = report.files[0].output
    texts = texts_of(output)
    assert (report.exit_code, report.plans[0].model) == (0, "offline:google-t5/t5-small")
    assert timings_of(output) == timings_of(source)
    assert texts[5] == "-Können Sie schwimmen?\n-Nein."
    assert "<i>nicht</i>" in texts[20]
    assert texts[22].startswith("♪ ") and texts[0].startswith("[")
    assert "-" not in texts[0]
    assert not replay(output).difference

    first = [call for call in studio.events(ModelCalled) if call.work.role == "translators"]
    searched = [
        n
        for call in first
        if (call.work.attempt, call.work.retry) == (1, 0)
        for n in call.work.sentences
    ]
    assert len(searched) == len(set(searched)), "the translators share one beam search"


@pytest.mark.parametrize(("language", "word"), [("fr", "maison"), ("ro", "mic")])
def test_once_downloaded_the_model_touches_no_network(studio, monkeypatch, language, word):
    studio.translate(studio.write("Hello.", name="Warm.en.srt"))
    connect = socket.socket.connect

    def only_unix(self, address):
        assert self.family == socket.AF_UNIX, address
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", only_unix)
    monkeypatch.setattr(socket, "getaddrinfo", None)
    report = studio.translate(studio.write("The house is small."), language)
    assert word in texts_of(report.files[0].output)[0].lower()


def test_another_pair_without_a_key_is_told_what_to_do(studio):
    with pytest.raises(BadInput, match=r"into Japanese.*ANTHROPIC_API_KEY.*ollama:.*offline:NAME"):
        studio.translate(studio.episode(), "ja")


def test_tears_of_steel_keeps_its_timings_and_its_score(studio, shared_data):
    film = shared_data / "films" / "tears-of-steel"
    report = studio.translate(film / "TearsOfSteel.en.srt", out=studio.folder)
    output = studio.folder / "TearsOfSteel.de.srt"
    assert report.exit_code == 0
    assert timings_of(output) == timings_of(film / "TearsOfSteel.en.srt")
    [scored] = score(output, reference=film / "TearsOfSteel.de.srt").systems
    assert scored.scores["chrF"].value >= 47.1
    assert readable_share(output) >= 0.7


@pytest.mark.parametrize(
    ("source", "shorter"),
    [
        ("Well, I... I just don't know, you know.", "I don't know."),
        ("No, no, no! Oh, it's really late.", "No! It's late."),
        ("Look at the well. It's not really deep.", "Look at the well. It's not really deep."),
    ],
)
def test_a_line_that_is_too_long_is_translated_without_its_fillers(source, shorter):
    assert condensed(source, "en") == shorter


@pytest.mark.parametrize(
    ("source", "clauses", "result"),
    [
        ("Good. Then go!", ["Good.", "Then go!"], "X. X."),
        ("[door slams] ...who?", ["door slams", "who?"], "[X] ...X."),
        ("PIM: ♪ Row home ♪", ["Row home"], "PIM: ♪ X ♪"),
        ("NO ENTRY", ["No entry"], "X"),
    ],
)
def test_the_model_gets_plain_clauses(source, clauses, result):
    segments = segments_of(source)
    assert [segment.for_model for segment in segments if segment.is_spoken] == clauses
    assert joined(segments, ["X."] * len(clauses)) == result


def tiny_model(folder, tokenizer_files, special_tokens):
    """Random weights behind the files that a converted model of a family comes with."""
    folder.mkdir()
    lines = (SAMPLE / "The.Night.Ferry.S01E01.en.srt").read_text().splitlines()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines), model_prefix=folder / "t", vocab_size=150, minloglevel=3
    )
    pieces = sentencepiece.SentencePieceProcessor(model_file=str(folder / "t.model"))
    vocabulary = [*pieces.id_to_piece(list(range(150))), *special_tokens]
    metaspace = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"}
    unigram = {"type": "Unigram", "unk_id": 0, "vocab": [[piece, -1.0] for piece in vocabulary]}
    as_json = {"version": "1.0", "added_tokens": [], "pre_tokenizer": metaspace, "model": unigram}
    for name in tokenizer_files:
        is_json = name.endswith(".json")
        (folder / name).write_bytes(
            json.dumps(as_json).encode() if is_json else (folder / "t.model").read_bytes()
        )
    (folder / "t.model").unlink()

    random = np.random.default_rng(0)

    def weights(*shape):
        return random.normal(size=shape).astype("float32")

    def fill(spec, path, value):
        if isinstance(spec, common_spec.LayerNormSpec):
            spec.gamma, spec.beta = weights(WIDTH), weights(WIDTH)
        elif isinstance(spec, common_spec.EmbeddingsSpec) or "projection" in path:
            spec.weight = weights(len(vocabulary), WIDTH)
        elif isinstance(spec, common_spec.LinearSpec):
            fused = (
                3
                if "self_attention/linear_0" in path
                else 2
                if "/attention/linear_1" in path
                else 1
            )
            spec.weight = weights(fused * WIDTH, WIDTH)

    spec = TransformerSpec.from_config(1, 2)
    visit_spec(spec, fill)
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.validate()
    spec.save(str(folder))
    return folder


NLLB = ["eng_Latn", "jpn_Jpan", "zho_Hant", "kor_Hang", "arb_Arab"]
MADLAD = ["<2en>", "<2ja>", "<2zh>", "<2zh_Hant>"]
OPUS_FILES = ["source.spm", "target.spm"]


@pytest.mark.parametrize(
    ("name", "files", "tokens", "direction"),
    [
        ("opus-mt-en-ja", OPUS_FILES, [], Direction()),
        ("opus-mt-en-mul", OPUS_FILES, [">>jpn<<", ">>deu<<"], Direction("", (">>jpn<<",))),
        ("a", ["sentencepiece.bpe.model"], NLLB, Direction("", ("eng_Latn",), ("jpn_Jpan",))),
        ("b", ["tokenizer.json"], NLLB, Direction("", ("eng_Latn",), ("jpn_Jpan",))),
        ("c", ["spiece.model"], MADLAD, Direction("<2ja> ")),
    ],
)
def test_each_family_loads_and_is_told_its_languages(studio, name, files, tokens, direction):
    folder = tiny_model(studio.folder / name, files, tokens)
    assert Family(folder).direction("en", "ja") == direction
    source = studio.write("The bell.")
    studio.translate(source, "ja", model=f"offline:{folder}")
    beams = json.loads(studio.events(ModelCalled)[0].reply.text)
    assert len(beams[0]) == 5 and not any(text.startswith("jpn_Jpan") for text, _ in beams[0])
    with pytest.raises(BadInput, match="cannot translate English into Thai"):
        studio.translate(source, "th")


def test_scripts_and_varieties_get_their_tokens(tmp_path):
    nllb = Family(tiny_model(tmp_path / "nllb", [], NLLB))
    targets = [nllb.direction("en", tag).target_prefix[0] for tag in ("zh-TW", "ko", "ar")]
    assert targets == ["zho_Hant", "kor_Hang", "arb_Arab"]
    madlad = Family(tiny_model(tmp_path / "madlad", [], MADLAD))
    assert [madlad.direction("en", t).text_prefix for t in ("zh", "zh-TW")] == [
        "<2zh> ",
        "<2zh_Hant> ",
    ]


def test_a_folder_that_is_no_model_is_refused(studio):
    with pytest.raises(BadInput, match="not a CTranslate2 model"):
        translate(studio.episode(), "de", settings=load_settings(model="offline:./"))


def test_a_name_that_is_also_a_word_stays_the_same_across_episodes(studio):
    sources = studio.series(
        ["Carrot is hungry.", "We meet on Monday."], ["Come here, Carrot!", "It was on Monday."]
    )
    for memory, kept in ((True, True), (False, False)):
        studio.translate(sources, memory=memory, redo=True)
        texts = [*texts_of(studio.output(1)), *texts_of(studio.output(2))]
        assert all("Carrot" in text for text in texts[::2]) == kept
        assert all("Montag" in text for text in texts[1::2])


def test_the_offline_engine_follows_a_glossary_and_replays(studio):
    glossary = studio.save(
        "t.csv", "source,de,kind\nPepper,Pfeffi,\npotion,Sudtrank,\n,Haus,forbidden\n"
    )
    source = studio.write(
        "Pepper, wait!", "I brought two potions for Pepper.", "The house is small."
    )
    report = studio.translate(source, glossary=glossary)
    texts = texts_of(studio.output())
    assert "Pfeffi" in texts[0] and "Pfeffi" in texts[1] and "Sudtrank" in texts[1]
    assert "Haus " not in texts[2] or report.files[0].flagged[3]
    assert not replay(studio.output()).difference
