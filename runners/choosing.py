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
    NEOAMT,
    OFFLINE,
    OPENAI,
    PROVIDERS,
    SEARXNG,
    Aids,
    Connection,
    Price,
    is_loopback,
    listed_prices,
)
from subtroupe.actors.gateway.ledger import Limits
from subtroupe.actors.gateway.local.download import model_folder
from subtroupe.actors.gateway.local.models import speech_model_folder
from subtroupe.actors.gateway.offline.families import Family, t5_direction, unsupported_pair
from subtroupe.actors.gateway.offline.pieces import tokenizer_file
from subtroupe.actors.translator import TRANSLATORS
from subtroupe.errors import BadInput
from subtroupe.events.room import Sitting
from subtroupe.events.stored import RunStarted
from subtroupe.events.values import Effort, Preset
from subtroupe.runners.settings import (
    PriceSetting,
    RoleSetting,
    Settings,
    checked_url,
    folder_or_name,
)
from subtroupe.runners.store import Store

_SHORTHANDS = {ANTHROPIC: DEFAULT_CLAUDE, OFFLINE: DEFAULT_OFFLINE}
_A_DAY_S = 24 * 3600
_UNBOUNDED = {"concurrency": 10_000, "most_concurrency": 10_000}


def model_for(settings: Settings, last_run: RunStarted | Sitting | None) -> str:
    """A series keeps its model until another is named. It never drops to a weaker one."""
    has_key = os.environ.get(PROVIDERS[ANTHROPIC].key_variable, "").strip()
    default = last_run.model if last_run else DEFAULT_CLAUDE if has_key else DEFAULT_OFFLINE
    return _full_name(settings.model) if settings.model else default


def choose_connection(
    settings: Settings, last_run: RunStarted | Sitting | None, imported: bool
) -> Connection:
    """For one model, with no regard to those that roles may have."""
    model = model_for(settings, last_run)
    provider = model.partition(":")[0]
    if provider == NEOAMT:
        raise BadInput(
            f"{model} can only translate: name it in the settings, as in roles.colloquial.model"
        )
    if settings.batch and provider != ANTHROPIC:
        raise BadInput(f"--batch needs Claude, and the model is {model}")
    same_provider = last_run and last_run.model.startswith(f"{provider}:")
    remembered = last_run.base_url if last_run and same_provider else None
    if provider != OFFLINE:
        url = _base_url(settings.base_url, provider, remembered, imported)
        return _connection(settings, model, url, settings.price)
    if settings.base_url and not settings.model:
        raise BadInput("--base-url needs a model: --model openai:NAME, ollama:NAME or anthropic")
    connection = replace(_connection(settings, model, "", None), timeout_s=_A_DAY_S)
    # On a cluster they wait for a node with a free core.
    return connection if settings.ray in ("local", "none") else replace(connection, **_UNBOUNDED)


def with_role_models(connection: Connection, settings: Settings) -> Connection:
    urls = {
        _full_name(s.model): s.base_url for _, s in _by_role(settings) if s.model and s.base_url
    }
    others = []
    for model in sorted(set(role_models(settings, connection.model).values())):
        is_trained = model.startswith(f"{NEOAMT}:")
        url = _base_url(urls.get(model), NEOAMT, None, False) if is_trained else connection.base_url
        others.append(_connection(settings, model, url, None))
    return replace(connection, others=tuple(others))


def role_models(settings: Settings, model: str) -> dict[str, str]:
    """One for another provider is passed over, so that one settings file serves all series."""
    for role, own in _by_role(settings):
        is_trained = (own.model or "").startswith(f"{NEOAMT}:")
        if is_trained and role not in TRANSLATORS:
            raise BadInput(f"roles.{role}: {own.model} can only translate")
        if own.base_url and not is_trained:
            raise BadInput(f"roles.{role}: only a neoamt model has a base_url of its own")
    named = {role: _full_name(own.model) for role, own in _by_role(settings) if own.model}
    providers = {model.partition(":")[0], NEOAMT} - {OFFLINE}
    return {
        role: other
        for role, other in named.items()
        if other != model and other.partition(":")[0] in providers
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


def made_ready(connection: Connection, settings: Settings, *, hears: bool = False) -> Connection:
    """Downloads the models and tries the keys, so that neither can fail once Ray has started."""
    speech = speech_model_folder(settings.speech_model, settings.cache) if hears else ""
    aids = Aids(str(Store(settings.store).dictionary), str(settings.cache), str(speech))
    for trained in (other for other in connection.others if other.provider == NEOAMT):
        _require_server(trained)
    if connection.provider != OFFLINE:
        _require_server(connection)
        return replace(connection, aids=aids)
    folder = model_folder(connection.name, settings.cache / "models", ("t5",))
    tokenizer_file(folder, "source")
    return replace(connection, folder=str(folder), aids=aids)


def _require_server(connection: Connection) -> None:
    from subtroupe.actors.gateway.chat.preflight import check_server

    provider = PROVIDERS[connection.provider]
    is_openai = connection.provider == OPENAI and connection.base_url == provider.default_url
    if (connection.provider == ANTHROPIC or is_openai) and not connection.key():
        raise BadInput(
            f"{connection.model} needs {provider.key_variable}: set it, or name another --model"
        )
    check_server(connection)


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
    return f"{provider}:{folder_or_name(name) if provider == OFFLINE else name}"


def _connection(settings: Settings, model: str, url: str, price: PriceSetting | None) -> Connection:
    provider = model.partition(":")[0]
    known = PROVIDERS[provider]
    connection = Connection(
        model,
        url,
        FREE if provider == OFFLINE else _price(settings, model, url, price),
        settings.concurrency or known.concurrency,
        settings.concurrency or known.most_concurrency,
        settings.timeout,
        settings.patience,
        settings.context_tokens,
        searxng=settings.searxng or "",
    )
    if not (settings.batch and provider == ANTHROPIC):
        return connection
    # A batch expires after a day, and then ends within the hour.
    halved = Price(*(rate * BATCH_SHARE for rate in connection.price.rates))
    return replace(connection, price=halved, batch=True, timeout_s=_A_DAY_S + 3600, **_UNBOUNDED)


def _base_url(given: str | None, provider: str, remembered: str | None, imported: bool) -> str:
    default, variable = PROVIDERS[provider].default_url, PROVIDERS[provider].url_variable
    try:
        if stated := given or os.environ.get(variable):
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
        return price
    if is_loopback(url) or settings.token_cap:
        return FREE
    raise BadInput(
        f"{model} has no known price, so --budget cannot limit it: give --price IN,OUT "
        "(USD per million tokens; 0,0 if it is free) or --token-cap N"
    )
