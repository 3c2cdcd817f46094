"""Which model a series is translated with, and whether it is ready."""

import os
import secrets
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from subtroupe.actors.gateway.connection import (
    ANTHROPIC,
    BATCH_SHARE,
    DEFAULT_CLAUDE,
    DEFAULT_OFFLINE,
    FREE,
    OFFLINE,
    OPENAI,
    PROVIDERS,
    SEARXNG,
    Connection,
    Price,
    is_loopback,
    listed_prices,
)
from subtroupe.actors.gateway.ledger import Limits
from subtroupe.actors.gateway.offline.download import model_folder
from subtroupe.actors.gateway.offline.families import Family, t5_direction, unsupported_pair
from subtroupe.actors.gateway.offline.pieces import tokenizer_file
from subtroupe.actors.translator import TRANSLATORS
from subtroupe.errors import BadInput
from subtroupe.events.stored import RunStarted
from subtroupe.events.values import Effort, Preset
from subtroupe.runners.settings import PriceSetting, RoleSetting, Settings, checked_url
from subtroupe.runners.store import Store

_SHORTHANDS = {ANTHROPIC: DEFAULT_CLAUDE, OFFLINE: DEFAULT_OFFLINE}
_A_DAY_S = 24 * 3600
_AS_MANY_AS_COME = 10_000


def model_for(settings: Settings, last_run: RunStarted | None) -> str:
    """A series keeps its model until another is named. It never drops to a weaker one."""
    has_key = os.environ.get(PROVIDERS[ANTHROPIC].key_variable, "").strip()
    default = last_run.model if last_run else DEFAULT_CLAUDE if has_key else DEFAULT_OFFLINE
    return _full_name(settings.model) if settings.model else default


def choose_connection(
    settings: Settings, last_run: RunStarted | None, imported: bool
) -> Connection:
    model = model_for(settings, last_run)
    provider = model.partition(":")[0]
    known = PROVIDERS[provider]
    first, most = (settings.concurrency or n for n in (known.concurrency, known.most_concurrency))
    if settings.batch and provider != ANTHROPIC:
        raise BadInput(f"--batch needs Claude, and the model is {model}")
    if provider == OFFLINE:
        if settings.base_url and not settings.model:
            raise BadInput(
                "--base-url needs a model: --model openai:NAME, ollama:NAME or anthropic"
            )
        if settings.ray not in ("local", "none"):
            first = most = _AS_MANY_AS_COME  # They wait for a node with a free core.
        return Connection(model, "", FREE, first, most, timeout_s=_A_DAY_S)
    same_provider = last_run and last_run.model.startswith(f"{provider}:")
    url = _base_url(
        settings, provider, last_run.base_url if last_run and same_provider else None, imported
    )
    others = sorted(set(role_models(settings, model).values()))
    connection = Connection(
        model,
        url,
        _price(settings, model, url, settings.price),
        first,
        most,
        settings.timeout,
        settings.patience,
        settings.context_tokens,
        searxng=settings.searxng or "",
        others=tuple((other, _price(settings, other, url, None)) for other in others),
    )
    if not settings.batch:
        return connection
    # A batch expires after a day, and then ends within the hour.
    sizes = {"concurrency": _AS_MANY_AS_COME, "most_concurrency": _AS_MANY_AS_COME}
    return replace(connection, batch=True, timeout_s=_A_DAY_S + 3600, **sizes)


def role_models(settings: Settings, model: str) -> dict[str, str]:
    """One for another provider is passed over, so that one settings file serves all series."""
    named = {role: _full_name(own.model) for role, own in _by_role(settings) if own.model}
    provider = model.partition(":")[0]
    return {
        role: other
        for role, other in named.items()
        if other != model and other.startswith(f"{provider}:") and provider != OFFLINE
    }


def role_efforts(settings: Settings) -> dict[str, Effort]:
    return {role: own.effort for role, own in _by_role(settings) if own.effort}


def _by_role(settings: Settings) -> Iterator[tuple[str, RoleSetting]]:
    """What is said of one translator comes after what is said of them all."""
    if everyone := settings.roles.get("translators"):
        yield from ((name, everyone) for name in TRANSLATORS)
    yield from sorted((name, own) for name, own in settings.roles.items() if name != "translators")


def searcher_for(connection: Connection, preset: Preset) -> str:
    if connection.provider == OFFLINE or not preset.tools:
        raise BadInput("--web needs translators with tools: a chat model, and not --quality draft")
    if not connection.searxng and connection.provider != ANTHROPIC:
        raise BadInput(f"{connection.model} cannot search: with --web, name a server by --searxng")
    return SEARXNG if connection.searxng else ANTHROPIC


def lacks_pair(connection: Connection, source: str, target: str) -> BadInput | None:
    """Before a model has been downloaded, only the default one's languages are known."""
    if connection.model == DEFAULT_OFFLINE and not t5_direction(source, target):
        return unsupported_pair("without a key, the offline model", source, target)
    if connection.folder and not Family(Path(connection.folder)).direction(source, target):
        return unsupported_pair(connection.name, source, target)
    return None


def made_ready(connection: Connection, cache: Path) -> Connection:
    """Downloads the model or tries the key, so that neither can fail once Ray has started."""
    if connection.provider == OFFLINE:
        folder = model_folder(connection.name, cache / "models")
        tokenizer_file(folder, "source")
        return replace(connection, folder=str(folder))

    from subtroupe.actors.gateway.chat.preflight import check_server

    provider = PROVIDERS[connection.provider]
    is_openai = connection.provider == OPENAI and connection.base_url == provider.default_url
    if (connection.provider == ANTHROPIC or is_openai) and not connection.key():
        raise BadInput(
            f"{connection.model} needs {provider.key_variable}: set it, or name another --model"
        )
    check_server(connection)
    return connection


def new_limits(settings: Settings) -> Limits:
    caps = settings.budget, settings.monthly_cap, settings.token_cap
    return Limits(Store(settings.store).ledger, secrets.token_hex(8), *caps)


def _full_name(model: str) -> str:
    provider, _, name = _SHORTHANDS.get(model, model).partition(":")
    if provider not in PROVIDERS or not name:
        raise BadInput(
            f"unknown model {model!r}: "
            "use anthropic[:NAME], openai:NAME, ollama:NAME or offline[:NAME]"
        )
    folder = Path(name).expanduser()
    if provider == OFFLINE and (folder.is_dir() or name.startswith((".", "/", "~"))):
        name = str(folder.resolve())
    return f"{provider}:{name}"


def _base_url(settings: Settings, provider: str, remembered: str | None, imported: bool) -> str:
    default, variable = PROVIDERS[provider].default_url, PROVIDERS[provider].url_variable
    try:
        if stated := settings.base_url or os.environ.get(variable):
            return checked_url(stated)
    except ValueError as error:
        raise BadInput(f"{variable}: {error}") from None
    if imported and remembered not in (None, default):
        # Somebody else's log must not be able to say where the key is sent.
        raise BadInput(f"this imported series used {remembered}; name its server with --base-url")
    return remembered or default


def _price(settings: Settings, model: str, url: str, given: PriceSetting | None) -> Price:
    stated = given or settings.prices.get(model)
    if price := Price(**stated.model_dump()) if stated else listed_prices().get(model):
        return Price(*(rate * BATCH_SHARE for rate in price.rates)) if settings.batch else price
    if is_loopback(url) or settings.token_cap:
        return FREE
    raise BadInput(
        f"{model} has no known price, so --budget cannot limit it: give --price IN,OUT "
        "(USD per million tokens; 0,0 if it is free) or --token-cap N"
    )
