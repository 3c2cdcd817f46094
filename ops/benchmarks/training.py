"""python -m ops.benchmarks.training FOLDER [--steps N]

Trains SmolLM2-135M on made-up words, whose German only the dictionary knows. It needs the extra
`train`, and leaves the model in FOLDER/model and the dictionary in FOLDER/store.
"""

from pathlib import Path
from random import Random

import typer

from subtroupe import Recipe, Settings, build_dictionary, load_settings, train
from subtroupe.runners.dictionary.items import as_lines
from subtroupe.subtitles.scoring.new_words import NewWord

BASE = "HuggingFaceTB/SmolLM2-135M-Instruct"
STEPS = 12
_NOUNS = """dog:Hund table:Tisch chair:Stuhl key:Schlüssel coat:Mantel spoon:Löffel bird:Vogel
fish:Fisch tree:Baum stone:Stein hat:Hut ball:Ball cake:Kuchen train:Zug car:Wagen apple:Apfel
doctor:Arzt friend:Freund garden:Garten letter:Brief mirror:Spiegel plate:Teller ring:Ring
shoe:Schuh suitcase:Koffer teacher:Lehrer tower:Turm wine:Wein wolf:Wolf bucket:Eimer
basket:Korb button:Knopf carpet:Teppich cheese:Käse coffee:Kaffee hammer:Hammer king:König
neighbour:Nachbar pen:Stift umbrella:Schirm"""
_SENTENCES = {
    "Where is the {}?": "Wo ist der {}?",
    "My {} is here.": "Mein {} ist hier.",
    "The {} is old.": "Der {} ist alt.",
}


def write_task(folder: Path) -> tuple[Path, Settings]:
    draw, rows, items = Random(0), ["word,definition,de"], list[NewWord]()
    for meaning, german in (pair.split(":") for pair in _NOUNS.split()):
        word = "".join(map(draw.choice, ("bdfgklmnprstvz", "aeiou") * 2 + ("bgkmpx",)))
        rows.append(f"{word},{meaning},{german}")
        items += [
            NewWord(word, meaning, (german,), en.format(word), word, de.format(german), "en", "de")
            for en, de in _SENTENCES.items()
        ]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "words.csv").write_text("\n".join(rows), "utf-8")
    (folder / "train.jsonl").write_bytes(as_lines(items))
    settings = load_settings(store=folder / "store")
    build_dictionary(folder / "words.csv", dense=False, settings=settings)
    return folder / "train.jsonl", settings


def recipe_of(steps: int, seed: int = 0) -> Recipe:
    return Recipe(
        steps=steps,
        batch=3,
        learning_rate=2e-5,
        warm_up=16,
        results=1,
        turn_tokens=32,
        micro_batch=6,
        seed=seed,
    )


def main(folder: Path, steps: int = STEPS, seed: int = 0) -> None:
    data, settings = write_task(folder)
    report = train(data, BASE, folder / "model", recipe_of(steps, seed), settings=settings)
    print("| | Rollouts | Reward | Well formed | Searched | Term hits |\n" + "|---" * 6 + "|")
    rows = [("Held out, before", report.before), *enumerate(report.steps, 1)]
    for name, s in (*rows, ("Held out, after", report.after)):
        shares = " | ".join(f"{x:.0%}" for x in (s.well_formed, s.searched, s.term_hit))
        print(f"| {name} | {s.rollouts} | {s.reward:.2f} | {shares} |")
    print(f"{report.seconds:.0f} s")


if __name__ == "__main__":
    typer.run(main)
