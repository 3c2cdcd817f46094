"""Sound to words, with Whisper."""

from pathlib import Path

from subtroupe.actors.dictionary.vectors import Vectors
from subtroupe.errors import BadInput
from subtroupe.subtitles.languages import base_language

_AS_WHISPER_HAS_IT = {"fil": "tl", "jv": "jw", "nb": "no"}


class Transcriber:
    def __init__(self, folder: Path) -> None:
        from faster_whisper import WhisperModel

        try:
            self._model = WhisperModel(
                str(folder), "cpu", compute_type="int8", local_files_only=True
            )
        except (RuntimeError, OSError, ValueError) as error:
            raise BadInput(f"cannot load the speech model: {error}") from None

    def words_in(self, sound: Vectors, language: str) -> str:
        code = _AS_WHISPER_HAS_IT.get(base_language(language), base_language(language))
        segments, _ = self._model.transcribe(
            sound,
            code if code in self._model.supported_languages else None,
            temperature=0,
            without_timestamps=True,
            max_new_tokens=160,
            vad_filter=True,  # Whisper makes words up for silence and music.
        )
        return " ".join(segment.text.strip() for segment in segments)
