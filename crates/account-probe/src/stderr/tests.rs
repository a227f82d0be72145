//! The messages are in the wording of published servers, runtimes and launchers.

use claude_model::KeyName;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn failed(name: &str) -> ProbedServer {
    let server = ProbedServer::named(Label::new(name));
    ProbedServer { state: Connection::Failed, detail: Some(Detail::Closed), ..server }
}

fn claude_line(name: &str, text: &str) -> String {
    let message = serde_json::json!(format!("MCP server \"{name}\" Server stderr: {text}"));
    format!("2026-01-01T00:00:00.000Z [ERROR] {message}\n")
}

fn code_and_names(server: &ProbedServer) -> String {
    let Some(detail @ Detail::Diagnosed(diagnosis)) = &server.detail else { return String::new() };
    let names = diagnosis.names().into_iter().map(KeyName::as_str);
    Vec::from_iter([detail.code().as_str()].into_iter().chain(names)).join(" ")
}

/// What comes of `text`, which must be the same through both CLIs.
fn diagnose(text: &str) -> String {
    let start = "\x1b[2m2026-01-01T00:00:00Z\x1b[0m INFO \x1b[2mcodex_rmcp_client::stdio\x1b[0m:";
    let codex = text.lines().map(|line| format!("{start} MCP server stderr (npx): {line}\n"));
    let (mut first, mut second) = (failed("db"), failed("db"));
    Stderr::read(claude_line("db", text).as_bytes()).explain(&mut first);
    Stderr::read(codex.collect::<String>().as_bytes()).explain_only_server(&mut second);
    assert_eq!(first, second);
    code_and_names(&first)
}

#[test]
fn each_message_gives_its_cause_and_names() {
    #[rustfmt::skip]
    let cases = [
        ("Please set CHAT_BOT_TOKEN and CHAT_TEAM_ID environment variables", "needs_variable CHAT_BOT_TOKEN CHAT_TEAM_ID"),
        ("\x1b[31mA key is required via --key, FIND_KEY, or FIND_KEY_FILE.\x1b[0m", "needs_variable FIND_KEY"),
        ("Error: No token was provided.\nLog in, or pass `--token` / `BUG_TOKEN`.\nUsage: x\n  BUG_HOST", "needs_variable BUG_TOKEN"),
        ("Missing required variables:\n - DB_HOST\n - N8N_URL", "needs_variable DB_HOST N8N_URL"),
        ("Traceback (most recent call last):\n  File \"a\"\n    x\nKeyError: 'PGPASSWORD'", "needs_variable PGPASSWORD"),
        ("1 validation error for Settings\nAPP_KEY\n  Field required", "needs_variable APP_KEY"),
        ("1 validation error for Settings\napp_key\n  Field required", "needs_setting"),
        ("Usage: x [OPTIONS]\nError: Missing option '--auth-token'.", "needs_argument --auth-token"),
        ("Please provide a database URL as a command-line argument", "needs_argument"),
        ("Usage: x <folder>\nOptions:\n  --key  required, or APP_KEY", "needs_argument"),
        ("Error: No such option '--repo-path'. Did you mean '--repo'?", "unknown_argument --repo-path"),
        ("Error: invalid --zone 'Mars/X': not a known name", "value_rejected --zone"),
        ("Error: 401 Unauthorized", "credential_rejected"),
        ("ModuleNotFoundError: No module named 'mcp.server'", "module_missing mcp.server"),
        ("Error [ERR_MODULE_NOT_FOUND]: Cannot find package '@scope/sdk' imported from /a", "module_missing @scope/sdk"),
        ("Error: Cannot find module '/srv/index.js'\n  code: 'MODULE_NOT_FOUND'", "file_missing"),
        ("error: Failed to spawn: `notes`\n  Caused by: No such file", "inner_program_missing notes"),
        ("/usr/bin/env: 'node': No such file or directory", "inner_program_missing"),
        ("Error: EACCES: permission denied, open '/a'", "access_denied"),
        ("ReferenceError: TransformStream is not defined\n    at a.js:1:2", "runtime_too_old"),
        ("npm WARN EBADENGINE required: { node: '>=20' }\nTypeError: x\n    at a.js:1:2", "server_crashed TypeError"),
        ("npm error code E404\nnpm error 404 Not Found", "package_not_found"),
        ("error: Failed to fetch: `https://registry.example/x`\n  cause: dns error", "package_not_fetched"),
        ("docker: Cannot connect to the Docker daemon at unix:///d.sock.", "daemon_not_running"),
        ("Error: connect ECONNREFUSED 127.0.0.1:6379", "service_unreachable"),
        ("Error: listen EADDRINUSE: address already in use :::3000", "port_in_use"),
        ("Traceback (most recent call last):\n  File \"a\"\n    check(required=APP_KEY)\nAttributeError: x", "server_crashed AttributeError"),
        ("Warning: APP_KEY is not set\nTypeError: x\n    at f (a.js:1:2)", "server_crashed TypeError"),
        ("TypeError: f() missing 1 required positional argument: 'x'", "server_crashed TypeError"),
        ("NameError: name 'MAX_ROWS' is not defined", "server_crashed NameError"),
        ("the flux is wobbly", "connection_closed"),
        (" ", ""),
    ];
    for (text, expected) in cases {
        assert_eq!(diagnose(text), expected, "{text}");
    }
}

#[test]
fn last_error_wins_over_notices_and_earlier_errors() {
    #[rustfmt::skip]
    let cases = [
        ("INFO REDIS_URL not set, cache off\nError: connect ECONNREFUSED", "service_unreachable"),
        ("10:00 - app - INFO - APP_KEY is missing\nthe flux is wobbly", "connection_closed"),
        (r#"{"level":"info","msg":"APP_KEY is missing"}"#, "connection_closed"),
        ("Starting; LOG_LEVEL not set\nError: the flux is wobbly", "connection_closed"),
        ("Starting; LOG_LEVEL not set\nZeroDivisionError: by zero", "server_crashed ZeroDivisionError"),
        ("Please upgrade to Node.js 20 or later.\nError: APP_URL is required", "needs_variable APP_URL"),
        ("npm warn EBADENGINE required: 22\nError: APP_HOST is invalid", "value_rejected APP_HOST"),
        ("open .env: no such file\nAPP_KEY not set", "needs_variable APP_KEY"),
        ("WARNING: APP_KEY is not set, exiting", "needs_variable APP_KEY"),
        ("APP_KEY is required\nAPP_URL is required\nError: invalid settings", "needs_variable APP_KEY APP_URL"),
        ("npm error code ENOTFOUND\nnpm error network request\nnpm error ENOTFOUND", "package_not_fetched"),
    ];
    for (text, expected) in cases {
        assert_eq!(diagnose(text), expected, "{text}");
    }
}

#[test]
fn lookalike_is_told_from_the_real_cause() {
    #[rustfmt::skip]
    let cases = [
        ("panicked at a.rs:4:5:\nmissing field `a`\nnote: run with `RUST_BACKTRACE=1`", "server_crashed"),
        ("This version of Node.js requires NODE_MODULE_VERSION 137.", "connection_closed"),
        ("Error: 7 PERMISSION_DENIED: Missing or insufficient permissions.", "connection_closed"),
        ("[MCP_SERVER] fatal: config file /etc/a.yaml is missing", "file_missing"),
        ("2 validation errors\nA_KEY\n  Field required [input_value={'A_URL': 'x'}]\nB_KEY\n  Field required", "needs_variable A_KEY B_KEY"),
        ("open .env: no such file or directory", "file_missing"),
        ("SyntaxError: Unexpected token '.', \"./a\" is not valid JSON", "server_crashed SyntaxError"),
        ("SyntaxError: Unexpected token '.'", "runtime_too_old"),
        ("error: database \"shop\" does not exist", "value_rejected"),
        ("Error: /srv/notes does not exist", "file_missing"),
        ("Error [ERR_MODULE_NOT_FOUND]: Cannot find module '/node_modules/a.js' imported from /b", "module_missing"),
        ("Error: spawn git ENOENT\nEmitted 'error' event at:\n  code: 'ENOENT'", "inner_program_missing git"),
        ("Error: Node.js >= 20 is required (found v18.19.0)", "runtime_too_old"),
        ("Error: Python 3.11 or higher is required", "runtime_too_old"),
        ("Error: too many requests for this node, retry in 60 s or later", "connection_closed"),
        (r#"{"level":"fatal","msg":"APP_KEY is required"}"#, "needs_variable APP_KEY"),
        (r#"level=fatal msg="APP_KEY is required""#, "needs_variable APP_KEY"),
        ("  File \"a\"\n    x = environ['FINDKEY']\nKeyError: 'FINDKEY'", "needs_variable FINDKEY"),
        ("  File \"a\"\n    x = rows[name]\nKeyError: 'FINDKEY'", "server_crashed KeyError"),
        ("Error: missing required config. Loaded:\n  password: BLUE_MOON", "needs_setting"),
        ("Error: missing required config. Loaded:\n  - password: BLUE_MOON", "needs_setting"),
    ];
    for (text, expected) in cases {
        assert_eq!(diagnose(text), expected, "{text}");
    }
}

#[test]
fn value_or_part_of_a_longer_word_is_never_a_name() {
    for text in
        ["key=MY_SECRET is required", "pass!MY_SECRET is required", "WINTER_2024 is required"]
    {
        assert_eq!(diagnose(text), "needs_setting", "{text}");
    }
}

#[test]
fn both_ends_of_a_long_text_are_read_and_the_rest_is_not_kept() {
    let noise = "starting up\n".repeat(20_000);
    assert_eq!(diagnose(&format!("APP_KEY is required\n{noise}")), "needs_variable APP_KEY");
    assert_eq!(diagnose(&format!("{noise}APP_KEY is required")), "needs_variable APP_KEY");
    assert_eq!(diagnose(&format!("{noise}APP_KEY is required\n{noise}")), "connection_closed");
}

#[test]
fn text_belongs_to_the_server_that_wrote_it_and_not_to_the_cli() {
    let forged = format!("unknown option\n{}", claude_line("b", "APP_KEY is required"));
    let stderr = Stderr::read(format!("{}own words\n", claude_line("a", &forged)).as_bytes());
    let mut servers = [failed("a"), failed("b")];
    servers.iter_mut().for_each(|server| stderr.explain(server));
    assert_eq!(servers.each_ref().map(code_and_names), ["needs_variable APP_KEY", ""]);
    assert_eq!(stderr.own, "own words\n");
}

#[test]
fn server_that_exits_when_it_is_asked_for_tools_has_failed() {
    let log = |message: &str| format!("2026-01-01T00:00:00.000Z [ERROR] MCP server {message}\n");
    let lines = [
        claude_line("late", "APP_KEY is required"),
        log("\"late\" Failed to fetch tools: Connection closed"),
        claude_line("bare", "APP_KEY is required"),
        log("\"rude\" Connection failed (-32603): config.json: no such file"),
    ];
    let stderr = Stderr::read(lines.concat().as_bytes());
    let connected = |name| ProbedServer {
        state: Connection::Connected,
        tools: Some(0),
        ..ProbedServer::named(Label::new(name))
    };
    let rude = ProbedServer { detail: Some(Detail::Unrecognized), ..failed("rude") };
    let mut servers = [connected("late"), connected("bare"), rude];
    servers.iter_mut().for_each(|server| stderr.explain(server));
    let [late, bare, rude] = servers;
    assert_eq!(
        (late.state, &*code_and_names(&late)),
        (Connection::Failed, "needs_variable APP_KEY")
    );
    assert_eq!((bare, rude.detail), (connected("bare"), Some(Detail::HandshakeRefused)));
}

#[test]
fn server_that_still_runs_is_blamed_only_for_what_can_keep_it_silent() {
    for (text, expected) in
        [("INFO listening on port 3333", "serves_http"), ("APP_KEY is not set", "")]
    {
        let mut server = ProbedServer { detail: Some(Detail::Timeout), ..failed("db") };
        Stderr::read(claude_line("db", text).as_bytes()).explain(&mut server);
        assert_eq!(code_and_names(&server), expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

    #[test]
    fn token_in_the_place_of_a_name_is_dropped(token in "([A-Z]{2}[0-9]){6}|([a-z]{2}[0-9]){6}") {
        for (shape, expected) in [
            ("APP_# is required", "needs_setting"),
            ("unknown option --#", "unknown_argument"),
            ("No module named '#'", "module_missing"),
            ("A#Error: x\n    at a.js:1:2", "server_crashed"),
        ] {
            prop_assert_eq!(diagnose(&shape.replace('#', &token)), expected);
        }
    }
}
