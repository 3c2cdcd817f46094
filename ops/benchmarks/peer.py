"""Translates a file with PySubtrans. Runs in an environment of its own: SERVER SOURCE OUTPUT."""

import sys
from importlib import import_module

if __name__ == "__main__":
    server, source, output = sys.argv[1:]
    peer = import_module("PySubtrans")
    options = peer.init_options(
        provider="Custom Server",
        server_address=server,
        model="simulated",
        prompt="Translate these subtitles into German",
        target_language="German",
        max_characters=1000,  # So that it translates nothing twice.
    )
    subtitles = peer.init_subtitles(source, options=options)
    peer.init_translator(options).TranslateSubtitles(subtitles)
    subtitles.SaveTranslation(output)
