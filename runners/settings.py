"""Settings, from options, then SUBTROUPE_* variables, then subtroupe.toml here, then the user's."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

import platformdirs
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from subtroupe.actors.gateway.connection import is_loopback
from subtroupe.actors.gateway.local.models import DEFAULT_EMBEDDING_MODEL, DEFAULT_SPEECH_MODEL
from subtroupe.errors import BadInput
from subtroupe.events.values import DictionaryUse, Effort
from subtroupe.subtitles.languages import find_language
from subtroupe.subtitles.norms import Norms, norms_for

SETTINGS_FILE = "subtroupe.toml"
_MOST_CHAINS = 81

Usd = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
OneLine = Annotated[str, Field(pattern=r"^[^\r\n]{0,4}$")]
Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]


def folder_or_name(name: str) -> str:
    """A model's folder as an absolute path, or else its name on the hub."""
    folder = Path(name).expanduser()
    return str(folder.resolve()) if folder.is_dir() or name.startswith((".", "/", "~")) else name


ModelName = Annotated[str, Field(min_length=1), AfterValidator(folder_or_name)]


def checked_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("give an address such as http://localhost:8080/v1")
    if parts.username or parts.password or parts.query:
        raise ValueError("it is logged, so keep the key in the environment and out of the address")
    return url.rstrip("/")


class PriceSetting(BaseModel, extra="forbid"):
    """In USD per million tokens."""

    input: Usd
    output: Usd
    cache_read: Usd | None = None
    cache_write: Usd | None = None


class RoleSetting(BaseModel, extra="forbid"):
    model: str | None = None
    effort: Effort | None = None
    base_url: Annotated[str, AfterValidator(checked_url)] | None = None  # Of a neoamt model.


RoleName = Literal[
    "translators",
    "faithful",
    "natural",
    "expressive",
    "length-aware",
    "colloquial",
    "judge",
    "refiner",
    "reviser",
    "memory-keeper",
    "optimizer",
    "outliner",
    "plotter",
    "critic",
    "dramaturg",
    "scene-planner",
    "scriptwriter",
    "archivist",
    "script-judge",
    "auditor",
    "arbiter",
]
Weight = Annotated[float, Field(ge=0, le=1)]


class WritingSetting(BaseModel, extra="forbid"):
    """The defaults are the paper's, where it states one."""

    candidates: Annotated[int, Field(ge=1, le=8)] = 4
    kept: Annotated[int, Field(ge=1, le=4)] = 2
    depth: Annotated[int, Field(ge=1, le=6)] = 4
    mutation: Weight = 0.25
    step_weights: tuple[Weight, Weight, Weight, Weight] = 0.3, 0.2, 0.3, 0.2
    chain_weights: tuple[Weight, Weight, Weight] = 0.4, 0.3, 0.3
    subtree_memories: Annotated[int, Field(ge=0, le=50)] = 10
    seconds: Annotated[int, Field(ge=30, le=600)] = 120
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    search: bool = True
    look_ahead: bool = True
    direct: bool = False

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if self.kept**self.depth > _MOST_CHAINS:
            raise ValueError(f"kept to the power of depth may be {_MOST_CHAINS} at most")
        if not (any(self.step_weights) and any(self.chain_weights)):
            raise ValueError("the weights are all 0")
        return self


class NormsSetting(BaseModel, extra="forbid"):
    line_chars: Annotated[int, Field(ge=5)] | None = None
    lines: Annotated[int, Field(ge=1, le=4)] | None = None
    chars_per_second: Positive | None = None
    children_chars_per_second: Positive | None = None
    shortest_seconds: Positive | None = None
    longest_seconds: Positive | None = None
    dash: OneLine | None = None
    dash_on_first_line: bool | None = None
    narrow_counts_half: bool | None = None
    italics: bool | None = None
    right_to_left: bool | None = None
    punctuation: dict[Annotated[OneLine, Field(min_length=1, max_length=1)], OneLine] | None = None


def _host(name: str) -> str:
    parts = urlsplit(f"//{name}")
    if name in ("local", "none") or (parts.netloc == name and parts.hostname and parts.port):
        return name
    raise ValueError("give local, none, or a cluster's address such as 10.0.0.5:6379")


def _lower(value: object) -> str:
    return str(value).lower().lstrip(".")


def _norms_section(name: str) -> str:
    if tag := name if name == "default" else find_language(name):
        return tag
    raise ValueError("not a language")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SUBTROUPE_", env_ignore_empty=True, frozen=True)

    store: Folder = Field(default_factory=lambda: platformdirs.user_data_path("subtroupe"))
    cache: Folder = Field(default_factory=lambda: platformdirs.user_cache_path("subtroupe"))
    model: str | None = None
    base_url: Annotated[str, AfterValidator(checked_url)] | None = None
    quality: Literal["draft", "standard", "paper"] | None = None
    memory: bool = True
    look_ahead: bool = True
    learn: bool = True
    routing: bool = True
    retrieval: bool = True
    revision: bool = True
    translators: Literal["routed", "one", "merged"] = "routed"
    dictionary: DictionaryUse = "search"
    embedding_model: ModelName = DEFAULT_EMBEDDING_MODEL
    video: bool = False
    speech_model: ModelName = DEFAULT_SPEECH_MODEL
    searxng: Annotated[str, AfterValidator(checked_url)] | None = None
    ray: Annotated[str, AfterValidator(_host)] = "local"
    batch: bool = False
    overlap: Annotated[int, Field(ge=0, le=30)] = 5
    roles: dict[RoleName, RoleSetting] = {}
    writing: WritingSetting = WritingSetting()
    budget: Usd = 25
    monthly_cap: Usd = 100
    token_cap: Annotated[int, Field(gt=0)] | None = None
    price: PriceSetting | None = None
    prices: dict[str, PriceSetting] = {}
    concurrency: Annotated[int, Field(gt=0, le=1000)] | None = None
    timeout: Positive = 600
    patience: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 120
    context_tokens: Annotated[int, Field(ge=2048)] = 8192
    format: Annotated[Literal["srt", "vtt", "ass", "ttml"], BeforeValidator(_lower)] | None = None
    bilingual: bool = False
    retime: bool = False
    children: bool = False
    norms: dict[Annotated[str, AfterValidator(_norms_section)], NormsSetting] = {}

    def norms_for(self, language: str) -> Norms:
        stated = {name: norms.model_dump(exclude_none=True) for name, norms in self.norms.items()}
        return norms_for(language, stated, children=self.children)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        users_file = platformdirs.user_config_path("subtroupe") / SETTINGS_FILE
        here, users = _read(Path(SETTINGS_FILE)), _read(users_file)
        # A folder of downloads must not be able to say where the key or the script is sent.
        cluster = str(here.get("ray", "local"))
        hosts = {name: str(here.get(name, "//localhost")) for name in ("base_url", "searxng")}
        hosts |= {} if cluster in ("local", "none") else {"ray": f"//{cluster}"}
        roles = here.get("roles")
        for role, own in roles.items() if isinstance(roles, dict) else ():
            if isinstance(own, dict) and "base_url" in own:
                hosts[f"roles.{role}.base_url"] = str(own["base_url"])
        for name, url in hosts.items():
            if here != users and not is_loopback(url):
                raise BadInput(f"{SETTINGS_FILE}: a remote {name} belongs in {users_file}")
        files = (InitSettingsSource(settings_cls, values) for values in (here, users))
        return init_settings, env_settings, *files


def load_settings(**options: Any) -> Settings:
    """Options that are None are left to the environment and the files."""
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as invalid:
        error = invalid.errors()[0]
        problem = "no such setting" if error["type"] == "extra_forbidden" else error["msg"]
        name = ".".join(map(str, error["loc"]))
        raise BadInput(f"{name}: {problem.removeprefix('Value error, ')}") from None
    except (SettingsError, ValueError) as error:
        raise BadInput(str(error)) from None


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise BadInput(f"{path}: {error}") from None
