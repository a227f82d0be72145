use std::collections::BTreeMap;
use std::path::Path;

use claude_model::{Client, ClientInUse, Code, Inventory, ItemKind, Location, Scope, State};

use super::Server;

named! {
    /// Who has which server.
    pub struct Grid {
        /// Each client and account that has files of its own, with or without a server. After them
        /// come those that only a project gives a server.
        pub columns: Vec<GridColumn>,
        /// One for each name, in alphabetical order.
        pub rows: Vec<GridRow>,
    }

    /// A client, or one of its accounts.
    pub struct GridColumn {
        /// The client.
        #[schemars(with = "String")]
        pub client: Client,
        /// The account, for a client that has accounts.
        pub account: Option<String>,
        /// Whether it has files outside projects.
        pub in_use: bool,
        /// False if something that may have servers was skipped in its main files and folders.
        pub complete: bool,
    }

    /// The servers of one name.
    pub struct GridRow {
        /// The entries' name.
        pub name: String,
        /// One for each column; null where none of that name was found.
        pub cells: Vec<Option<GridCell>>,
    }

    /// What one client or account has under one name. Of several definitions, it describes the
    /// one that is nearest to loading.
    pub struct GridCell {
        /// Whether it loads.
        #[schemars(with = "String")]
        pub state: State,
        /// Where it is defined, such as `user` or `project`.
        #[schemars(with = "String")]
        pub scope: Scope,
        /// Whether a definition in that state has a warning about something to correct.
        pub needs_attention: bool,
        /// False if the client keeps a switch for it where heads does not look.
        pub certain: bool,
        /// The ids of all its definitions in the listing, the described one first.
        pub ids: Vec<String>,
    }
}

impl Grid {
    /// `columns` is from [`GridColumn::all`]. A server of any other client adds a column.
    pub(crate) fn new<'a>(
        mut columns: Vec<GridColumn>,
        servers: impl IntoIterator<Item = &'a Server>,
    ) -> Self {
        let mut names = BTreeMap::<_, BTreeMap<usize, Vec<&Server>>>::new();
        for server in servers {
            let Server { client, account, name, .. } = server;
            let found =
                columns.iter().position(|it| (&it.client, &it.account) == (client, account));
            let column = found.unwrap_or(columns.len());
            if found.is_none() {
                let (client, account) = (*client, account.clone());
                columns.push(GridColumn { client, account, in_use: false, complete: true });
            }
            let row = names.entry((name.to_lowercase(), name)).or_default();
            row.entry(column).or_default().push(server);
        }
        let mut rows = Vec::new();
        for ((_, name), mut cells) in names {
            let cells = (0..columns.len()).map(|column| GridCell::new(cells.remove(&column)?));
            rows.push(GridRow { name: name.clone(), cells: cells.collect() });
        }
        Self { columns, rows }
    }
}

impl GridColumn {
    /// One for each client and account in use: by client, and its default account first.
    pub(crate) fn all(inventory: &Inventory) -> Vec<Self> {
        let column = |it: &ClientInUse| {
            let is_skipped = |place: &str| {
                inventory.skipped.iter().any(|skipped| {
                    let (path, place) = (Path::new(skipped.path.as_str()), Path::new(place));
                    let is_in_project = |project: &Location| {
                        path.starts_with(project.as_str()) && !place.starts_with(project.as_str())
                    };
                    skipped.may_hold_kind(ItemKind::Server)
                        && (place.starts_with(path) || path.starts_with(place))
                        && !inventory.projects.iter().any(is_in_project)
                })
            };
            Self {
                client: it.client,
                account: it.account.as_ref().map(|account| account.name.as_str().into()),
                in_use: true,
                complete: !it.places.iter().any(|place| is_skipped(place.as_str())),
            }
        };
        let mut columns: Vec<_> = inventory.clients.iter().map(column).collect();
        columns.sort_by_key(|it| it.client);
        columns
    }
}

impl GridCell {
    fn new(mut servers: Vec<&Server>) -> Option<Self> {
        servers.sort_by_key(|it| {
            let nearest = [State::Active, State::OnDemand, State::Unknown, State::Pending];
            let rank = nearest.iter().position(|state| *state == it.state);
            let is_in_project = matches!(it.source.scope, Scope::Local | Scope::Project);
            (rank.unwrap_or(nearest.len()), it.state == State::Shadowed, is_in_project)
        });
        let best = servers.first()?;
        let alike = servers.iter().filter(|it| it.state == best.state);
        Some(Self {
            state: best.state,
            scope: best.source.scope,
            needs_attention: alike.flat_map(|it| &it.warnings).any(|it| it.code.needs_attention()),
            certain: !best.warnings.iter().any(|it| it.code == Code::SwitchNotRead),
            ids: servers.iter().map(|it| it.id.clone()).collect(),
        })
    }
}
