"""The shapes of the results, for type checkers. An enum is a `str`, since values may be added."""

from typing import TypedDict


class _Document(TypedDict):
    schema_version: int


class Note(TypedDict):
    code: str
    message: str


class _Named(TypedDict, total=False):
    name: str


class Spot(_Named):
    place: str


class Row(TypedDict):
    id: str
    client: str
    account: str | None
    origin: str | None
    state: str
    reason: Note | None
    fix: str | None
    warnings: list[Note]


class _Entry(Row):
    name: str
    listed_as: str
    source: str
    fingerprint: str


class Package(TypedDict):
    registry: str
    name: str
    version: str | None
    pinned: bool


class Server(_Entry):
    transport: str
    command: str | None
    arguments: int
    host: str | None
    auth: str
    env_keys: list[str]
    header_keys: list[str]
    status: str
    file: str
    secrets: list[Spot]
    package: Package | None
    launcher_host: str | None


class Skill(_Entry):
    description: str
    frontmatter_keys: list[str]
    files: dict[str, int]
    path: str
    kind: str
    same_file_as: str | None


class Plugin(Row):
    version: str | None


class Hook(Row):
    source: str
    event: str
    matcher: str | None
    type: str
    command: str | None
    arguments: int
    package: Package | None
    host: str | None
    file: str
    secrets: list[Spot]


class Agent(Row):
    source: str
    name: str
    listed_as: str
    description: str
    path: str


class _Position(TypedDict, total=False):
    line: int
    column: int


class Skipped(_Position):
    path: str
    reason: str
    code: str


class Finding(Spot):
    file: str
    line: int
    client: str
    account: str | None
    server: str
    origin: str | None
    git_tracked: bool | None
    committed: bool | None
    readable_by_others: bool
    fix: str
    accept_line: str


class Secrets(_Document):
    files_read: int
    findings: list[Finding]
    accepted: list[Finding]
    skipped: list[Skipped]
    covered: str


class _Rows(_Document):
    servers: list[Server]
    skills: list[Skill]
    plugins: list[Plugin]
    hooks: list[Hook]
    agents: list[Agent]
    skipped: list[Skipped]
    next: list[str]


class Listing(_Rows):
    connectors: int
    projects: list[str]


class Why(_Rows):
    name: str
    active: bool
    certain: bool


class Summary(_Document):
    servers: dict[str, int]
    skills: dict[str, int]
    states: dict[str, int]
    plugins: int
    connectors: int
    skipped: int
    secrets: int


class _Checked(_Document):
    ok: bool
    files_read: int


class Doctor(_Checked):
    skipped: list[Skipped]


class DoctorCounts(_Checked):
    skipped: dict[str, int]


class _AttentionExtras(TypedDict, total=False):
    fix: str
    server: str


class Attention(_AttentionExtras):
    code: str
    level: str
    message: str


class _McpServerExtras(TypedDict, total=False):
    transport: str
    detail: str
    detail_code: str
    source: str
    plugin: str
    tools: int


class McpServer(_McpServerExtras):
    name: str
    target: str | None
    state: str


class _Versioned(TypedDict, total=False):
    version: str


class McpPlugin(_Versioned):
    id: str
    enabled: bool


class _McpExtras(TypedDict, total=False):
    plugins: list[McpPlugin]
    via: str
    error: str
    error_code: str


class Mcp(_McpExtras):
    servers: list[McpServer]
    project_servers: int
    checked_at: str


class Tool(TypedDict):
    name: str | None
    read_only: bool | None
    destructive: bool | None


class _CheckedServerExtras(TypedDict, total=False):
    detail: str
    detail_code: str
    tools: int
    tool_list: list[Tool]
    fix: str


class CheckedServer(_CheckedServerExtras):
    name: str
    client: str
    account: str | None
    checked_with: str
    source: str | None
    file: str | None
    state: str
    warnings: list[Note]


class ContextItem(TypedDict):
    kind: str
    name: str
    path: str | None
    tokens: int
    skills: int
    agents: int
    dropped: int


class ClientContext(TypedDict):
    client: str
    account: str | None
    basis: str
    unit: str
    budget: int
    needed: int
    built_in: int
    items: list[ContextItem]
    dropped: list[str]
    duplicates: list[list[str]]
    fix: str | None


class Context(_Document):
    folder: str
    clients: list[ClientContext]
    skipped: list[Skipped]


class CheckedContext(TypedDict):
    client: str
    account: str | None
    window_tokens: int
    skill_tokens: int
    agent_tokens: int
    with_project: bool


class Check(_Document):
    ok: bool
    folder: str
    servers: list[CheckedServer]
    context: list[CheckedContext]
    skipped: list[Skipped]
    next: list[str]


class Snapshot(_Document):
    name: str
    taken_at: str
    path: str
    items: int
    replaced: bool
    removed: list[str]
    skipped: list[Skipped]


class ChangedField(TypedDict):
    name: str
    change: str
    old: str | None
    new: str | None


class AlsoIn(TypedDict):
    client: str
    account: str | None
    file: str


class Change(AlsoIn):
    kind: str
    name: str
    change: str
    fields: list[ChangedField]
    source: str
    origin: str | None
    state: str
    runs_something_new: bool
    also_in: list[AlsoIn]
    add_command: str | None
    add_note: str | None


class Diff(_Document):
    ok: bool
    snapshot: str | None
    taken_at: str | None
    between: list[str]
    changes: list[Change]
    not_compared: int
    skipped: list[Skipped]
    next: list[str]


class _Probed(TypedDict, total=False):
    mcp: Mcp
    skipped: list[Skipped]


class Account(_Document, _Probed):
    name: str
    runner: str
    kind: str
    dir: str
    attention: list[Attention]


class Accounts(_Document):
    accounts: list[Account]
    skipped: list[Skipped]


class _ProbedCounts(TypedDict, total=False):
    mcp: dict[str, int]


class AccountCounts(_Document, _ProbedCounts):
    accounts: dict[str, int]
    attention: dict[str, int]
    skipped: int
