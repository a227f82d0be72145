//! Programs, scripts and folders.

use serde_json::{Value, json};

use super::*;
use crate::support::{CANARY, with_plugin};

/// The entry for a command line whose words are parted by spaces.
fn entry(line: &str) -> Value {
    let words: Vec<_> = line.split(' ').collect();
    json!({"command": words[0], "args": words[1..]})
}

fn judge(file: &str, entry: &Value) -> (Vec<String>, String) {
    warnings(&with_server(home(), file, entry).json(&["why", "x"]))
}

#[test]
fn each_fault_is_named_for_each_client_without_its_value() {
    for (line, code, says) in [
        ("gone-mcp", "program_not_found", "`gone-mcp` is not found on `PATH`"),
        ("{{HOME}}/SECRET/run", "program_not_found", "does not exist"),
        ("{{HOME}}/app/serve.js", "program_not_executable", "chmod +x"),
        ("{{HOME}}/app", "program_not_executable", "folder"),
        ("node --inspect {{HOME}}/SECRET/a.js", "path_not_found", "Argument 2"),
        ("java -jar /SECRET/a.jar", "path_not_found", "Argument 2"),
        ("npx -y tsx /SECRET/a.ts", "path_not_found", "Argument 3"),
        ("npx -y files {{HOME}}/app {{HOME}}/SECRET", "path_not_found", "Argument 4"),
        ("uv run --directory /SECRET a.py", "path_not_found", "Argument 3"),
        ("uv --directory {{HOME}}/app run SECRET.py", "path_not_found", "Argument 4"),
        ("uvx git-mcp --repository=/SECRET", "path_not_found", "Argument 2"),
        ("npx -y files /path/to/SECRET", "placeholder", "Argument 3"),
        ("node /Users/YOUR_NAME/SECRET.js", "placeholder", "Argument 1"),
        ("npx files <project-dir>", "placeholder", "Argument 2"),
        ("node {{PROJECT_DIR}}/SECRET.js", "placeholder", "Argument 1"),
        ("node YOUR_PATH/SECRET.js", "placeholder", "Argument 1"),
        ("node [PATH_TO_REPO]/SECRET.js", "placeholder", "Argument 1"),
        ("docker run -v /path/to/SECRET:/data image", "placeholder", "Argument 3"),
        (
            "docker run --mount type=bind,src=/Users/username/a,dst=/a i",
            "placeholder",
            "Argument 3",
        ),
        ("npx -y @a/server-filesystem /data/SECRET", "path_not_found", "Argument 3"),
        ("{{HOME}}/bin/npx -y a --manifest-path /SECRET", "path_not_found", "Argument 4"),
        ("python3 -u SECRET.py", "relative_path", "Argument 2"),
        ("./SECRET", "relative_path", "`command`"),
        ("cmd C:/ npx SECRET", "cmd_without_switch", "Git Bash"),
        ("cmd /c npx SECRET", "program_not_found", "written for Windows"),
        ("C:\\SECRET\\demo.exe", "program_not_found", "written for Windows"),
        ("node C:\\SECRET\\a.js", "path_not_found", "Argument 1 is a path of Windows"),
        ("node {{HOME}}/app/SECRET", "path_not_found", "Argument 1"),
        ("node --env-file={{HOME}}/app/serve.js /SECRET.js", "path_not_found", "Argument 2"),
        ("node C:\new\tSECRET.js", "path_not_found", "backslash"),
    ] {
        for file in [CLAUDE, DESKTOP, CODEX, GEMINI, CURSOR] {
            let (codes, message) = judge(file, &entry(&line.replace("SECRET", CANARY)));
            assert_eq!(
                Vec::from_iter(codes.iter().filter(|it| *it != "withheld")),
                [code],
                "{line} in {file}"
            );
            assert_says(&message, &[says]);
            assert!(!message.contains(CANARY), "{message}");
        }
    }
}

#[test]
fn what_works_or_may_work_gets_no_warning() {
    for line in [
        "node {{HOME}}/app/serve.js ~/app /sse",
        "node {{HOME}}/app/serve",
        "node -r setup.js {{HOME}}/app/serve.js",
        "npx -y files ~/app .",
        "npx -y docs next.js",
        "npx -y @scope/chart.js --output-dir {{HOME}}/new",
        "uvx sqlite-mcp {{HOME}}/new.db --db-path ~/new.db",
        "uv --directory {{HOME}}/app run serve.js",
        "uv run --with mcp.py demo --directory ~/app",
        "python3 -m demo other.py",
        "npx -y memory {{HOME}}/.cache/new",
        "uv run fastmcp run {{HOME}}/app/serve.js:app",
        "npx -y demo --prefix /api --cwd=/var/remote",
        "/usr/bin/env -C {{HOME}}/app node serve.js",
        "npx -y server-filesystem ~/app --path /sse",
        "sh -lc ~/gone.sh",
        "docker run -v {{HOME}}/new:/data image node /app/index.js /home/node/data",
        "sh {{HOME}}/app/serve.js docker exec box /home/node/a.js",
        // These work under WSL.
        "cmd.exe /c npx demo",
        "node.exe C:\\tools\\a.js",
    ] {
        for file in [CLAUDE, DESKTOP, CODEX, CURSOR] {
            assert_eq!(judge(file, &entry(line)).1, "", "{line} in {file}");
        }
    }
}

#[test]
fn what_is_expanded_depends_on_the_client() {
    let [tilde, syntax] = [Some("unexpanded_tilde"), Some("unexpanded_syntax")];
    for (line, expected) in [
        ("~/bin/node", [tilde, tilde, tilde, tilde, None]),
        ("node ~/app/serve.js", [tilde, tilde, tilde, tilde, None]),
        ("node ${HOME}/app/serve.js", [None, syntax, syntax, None, None]),
        ("node $HOME/app/serve.js", [syntax, syntax, syntax, None, None]),
        ("npx files ${HOME}/app", [None, syntax, syntax, None, None]),
        ("uvx git-mcp --repository $REPO", [syntax, syntax, syntax, None, None]),
        (
            "node ${userHome}/a.js",
            [Some("unset_variable"), syntax, syntax, None, Some("path_not_found")],
        ),
        ("node ${userHome}/app/serve.js", [Some("unset_variable"), syntax, syntax, None, None]),
        ("node %APPDATA%/serve.js", [syntax, syntax, syntax, None, None]),
        (
            "node ${HOME}/a.js",
            [Some("path_not_found"), syntax, syntax, Some("path_not_found"), None],
        ),
    ] {
        for (file, code) in [CLAUDE, DESKTOP, CODEX, GEMINI, CURSOR].iter().zip(expected) {
            assert_eq!(judge(file, &entry(line)).0, code.as_slice(), "{line} in {file}");
        }
    }
}

#[test]
fn cwd_counts_only_where_the_client_reads_it() {
    let starting_in = |cwd| json!({"command": "node", "args": ["serve.js"], "cwd": cwd});
    for file in [CLAUDE, DESKTOP] {
        assert!(judge(file, &starting_in("{{HOME}}/app")).0.contains(&"ignored_cwd".into()));
    }
    for file in [CODEX, GEMINI] {
        assert_eq!(judge(file, &starting_in("{{HOME}}/app")).1, "");
        assert_eq!(judge(file, &starting_in("{{HOME}}/gone")).0, ["path_not_found"]);
        assert_eq!(judge(file, &starting_in("~/app")).0, ["unexpanded_tilde"]);
        assert_eq!(judge(file, &starting_in("<path-to-project>")).0, ["placeholder"]);
    }
}

#[test]
fn editors_variables_are_expanded_only_for_the_editor() {
    assert_eq!(judge(DESKTOP, &entry("node ${env:HOME}/app/serve.js")).0, ["unexpanded_syntax"]);
    let in_project = |line| {
        let home = with_server(home(), "app/.cursor/mcp.json", &entry(line));
        warnings(&home.json(&["list", "--in", "app"])).0
    };
    assert_eq!(in_project("node ${workspaceFolder}/serve.js"), [""; 0]);
    assert_eq!(in_project("node ${workspaceFolder}/gone.js"), ["path_not_found"]);
}

#[test]
fn program_in_a_folder_with_a_dash_in_its_name_is_no_command_line() {
    let codes = |command| {
        let home = with_program(home(), "Drive - Acme/serve");
        warnings(&with_server(home, CLAUDE, &json!({"command": command})).json(&["list"])).0
    };
    assert_eq!(codes("{{HOME}}/Drive - Acme/serve"), [""; 0]);
    assert_eq!(codes("{{HOME}}/Drive - Acme/serve -v"), ["command_has_arguments"]);
}

#[test]
fn variable_in_the_entrys_path_stays_as_it_is_written() {
    let with_path = |path| json!({"command": "node", "env": {"PATH": path}});
    for file in [CLAUDE, DESKTOP, CODEX] {
        assert_says(&judge(file, &with_path("{{HOME}}/app:$PATH")).1, &["neither `$PATH`"]);
        assert_eq!(judge(file, &with_path("{{HOME}}/bin:$PATH")).1, "");
    }
    assert_eq!(judge(CLAUDE, &with_path("{{HOME}}/app:${PATH}")).1, "");
}

#[test]
fn opencode_takes_arguments_only_in_its_command() {
    let entry = json!({"type": "local", "command": ["node"], "args": ["a.js"]});
    let home = home().file(".config/opencode/opencode.json", json!({"mcp": {"x": entry}}));
    assert_says(&warnings(&home.json(&["list"])).1, &["ignores `args`", "`command` list"]);
}

#[test]
fn command_is_not_split_or_trimmed() {
    for file in [CLAUDE, DESKTOP, CODEX] {
        assert_eq!(judge(file, &json!({"command": "npx -y a"})).0, ["command_has_arguments"]);
        assert_says(&judge(file, &json!({"command": "npx "})).1, &["a space"]);
        let joined = json!({"command": "npx", "args": ["-y a"]});
        assert_says(&judge(file, &joined).1, &["Argument 1 is never split"]);
        assert_says(&judge(file, &entry("node '{{HOME}}/app/serve.js'")).1, &["quotes"]);
        let spaced = json!({"command": "npx", "args": ["--title=a b", "a", "-x y"]});
        assert_eq!(judge(file, &spaced).1, "");
    }
}

#[test]
fn path_of_the_entry_or_of_the_settings_replaces_the_shells() {
    let home = || with_program(home(), "other/demo");
    let path = json!({"PATH": "{{HOME}}/other"});
    let codes = |home: Home| warnings(&home.json(&["list"])).0;
    let own = |command| with_server(home(), CLAUDE, &json!({"command": command, "env": path}));
    assert_eq!(codes(own("demo")), [""; 0]);
    assert_eq!(codes(own("node")), ["program_not_found"]);
    let with_settings = home().file(".claude/settings.json", json!({"env": path}));
    assert_eq!(codes(with_server(with_settings, CLAUDE, &entry("demo"))), [""; 0]);
}

#[test]
fn version_managers_program_is_a_fault_only_for_the_desktop_app() {
    let judge = |file, command| {
        let home = with_program(with_program(home(), ".nvm/v1/bin/demo"), ".nvm/v1/bin/node");
        let home = home.variable("PATH", "{{HOME}}/.nvm/v1/bin:{{HOME}}/bin");
        warnings(&with_server(home, file, &entry(command)).json(&["list"]))
    };
    let (codes, message) = judge(DESKTOP, "demo");
    assert_eq!(codes, ["program_only_in_shell"]);
    assert_says(&message, &["~/.nvm/v1/bin", "absolute path"]);
    assert_eq!(judge(DESKTOP, "node").1, "");
    assert_eq!(judge(CLAUDE, "demo").1, "");
}

#[test]
fn home_from_elsewhere_is_not_judged_against_this_computer() {
    let copy = with_server(Home::new(), CLAUDE, &entry("gone-mcp /home/jo/a.js"));
    let result = home().json(&["list", "--home", copy.path.to_str().unwrap()]);
    assert_eq!(warnings(&result).1, "");
    assert_eq!(judge("AppData/Roaming/Claude/claude_desktop_config.json", &entry("gone")).1, "");
}

#[test]
fn relative_path_of_a_project_is_looked_for_in_the_working_folder() {
    let home = with_server(home(), "app/.mcp.json", &entry("node serve.js")).folder("app/below");
    let codes =
        |folder| warnings(&home.json(&["list", "--client", "claude-code", "--in", folder])).0;
    assert_eq!(codes("app"), [""; 0]);
    assert_eq!(codes("app/below"), ["relative_path"]);
}

#[test]
fn plugins_script_needs_the_plugins_root() {
    let judge = |script: &str| {
        let root = ".claude/plugins/cache/shop/kit/1.0.0";
        let home = with_plugin(home(), true).file(&format!("{root}/a.js"), "");
        let entry = json!({"command": "node", "args": [script]});
        warnings(&with_server(home, &format!("{root}/.mcp.json"), &entry).json(&["list"]))
    };
    assert_says(&judge("./a.js").1, &["relative", "${CLAUDE_PLUGIN_ROOT}/"]);
    assert_eq!(judge("${CLAUDE_PLUGIN_ROOT}/a.js").1, "");
    assert_eq!(judge("${CLAUDE_PLUGIN_DATA}/a.js").1, "");
    assert_eq!(judge("${CLAUDE_PLUGIN_ROOT}/b.js").0, ["path_not_found"]);
}

#[test]
fn empty_command_that_a_client_loads_is_named() {
    let (codes, message) = judge(CODEX, &json!({"command": ""}));
    assert_eq!(codes, ["program_not_found"]);
    assert_says(&message, &["`command` is empty"]);
}
