"""Translates a file with PySubtrans. Runs in its own environment: SERVER SOURCE OUTPUT LANGUAGE."""

import sys
from importlib import import_module

if __name__ == "__main__":
    server, source, output, language = sys.argv[1:]
    peer = import_module("PySubtrans")
    options = peer.init_options(
        provider="Custom Server",
        server_address=server,
        model="simulated",
        prompt=f"Translate these subtitles into {language}",
        target_language=language,
        max_characters=1000,  # So that it translates nothing twice.
    )
    subtitles = peer.init_subtitles(source, options=options)
    peer.init_translator(options).TranslateSubtitles(subtitles)
    subtitles.SaveTranslation(output)
