use std::collections::BTreeMap;

use claude_model::{
    Client, ClientInUse, Code, Inventory, ItemKind, Loads, Mark, Missing, Scope, State,
};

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
        /// False if a skipped file may hide a server that it has outside projects.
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
        /// `good`, `warn`, `bad`, `off` or `unknown`: the sign that every head shows for it.
        #[schemars(with = "String")]
        pub mark: Mark,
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
            let account = it.account.as_ref().map(|account| account.name.as_str());
            let any_server = Missing {
                owner: Some((it.client, account)),
                loads: Loads::OutsideProjects,
                kind: Some(ItemKind::Server),
                ..Missing::default()
            };
            Self {
                client: it.client,
                account: account.map(String::from),
                in_use: true,
                complete: inventory.may_hide(any_server).next().is_none(),
            }
        };
        let mut columns: Vec<_> = inventory.clients.iter().map(column).collect();
        columns.sort_by_key(|it| it.client);
        columns
    }
}

impl GridCell {
    fn new(mut servers: Vec<&Server>) -> Option<Self> {
        let mark = |it: &Server| Mark::of_item(it.state, it.warnings.iter().map(|it| it.code));
        // Of the definitions in one state, one that needs attention stands for all.
        servers.sort_by_key(|it| {
            let is_in_project = matches!(it.source.scope, Scope::Local | Scope::Project);
            (it.state.distance(), mark(it) != Mark::Warn, mark(it), is_in_project)
        });
        let best = servers.first()?;
        Some(Self {
            state: best.state,
            scope: best.source.scope,
            needs_attention: best.warnings.iter().any(|it| it.code.needs_attention()),
            certain: !best.warnings.iter().any(|it| it.code == Code::SwitchNotRead),
            mark: mark(best),
            ids: servers.iter().map(|it| it.id.clone()).collect(),
        })
    }
}
