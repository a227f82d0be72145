//! The two servers as child processes, and just enough of a client for each. An HTTP library would
//! refuse to send some of what these tests must.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Home, with_forward_slashes};

/// Long enough that only a hang reaches it.
const HANG_TIMEOUT: Duration = Duration::from_secs(120);

/// `heads`, which is ended when this is dropped.
pub(crate) struct Process {
    pub(crate) child: Child,
    stdout: BufReader<ChildStdout>,
}

impl Process {
    fn start(home: &Home, arguments: &[&str]) -> Self {
        let mut command = home.command(env!("CARGO_BIN_EXE_heads").as_ref());
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        Self { stdout: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        self.stdout.read_line(&mut line).unwrap();
        line.trim_end().into()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub(crate) struct Http {
    pub(crate) process: Process,
    pub(crate) port: u16,
    pub(crate) token: String,
}

impl Http {
    pub(crate) fn start(home: &Home, flags: &[&str]) -> Self {
        let mut process = Process::start(home, &[&["serve", "--port", "0"], flags].concat());
        let url = process.line();
        let rest = url.strip_prefix("http://127.0.0.1:").expect("the first line is the URL");
        let (port, token) = rest.split_once("/?token=").unwrap();
        Self { process, port: port.parse().unwrap(), token: token.into() }
    }

    pub(crate) fn connect(&self) -> Connection {
        let stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_read_timeout(Some(HANG_TIMEOUT)).unwrap();
        Connection { stream: BufReader::new(stream), port: self.port }
    }

    pub(crate) fn get(&self, path: &str) -> Answer {
        self.get_with(path, &[])
    }

    pub(crate) fn get_with(&self, path: &str, headers: &[&str]) -> Answer {
        self.connect().ask("GET", path, headers)
    }

    pub(crate) fn get_as_owner(&self, path: &str) -> Answer {
        self.get_with(path, &[&format!("Authorization: Bearer {}", self.token)])
    }

    /// The first page, as a browser asks for it.
    pub(crate) fn page(&self, query: &str) -> Answer {
        self.get(&format!("/?token={}&{query}", self.token))
    }
}

pub(crate) struct Connection {
    stream: BufReader<TcpStream>,
    port: u16,
}

impl Connection {
    /// The right `Host` is sent unless `headers` has another.
    pub(crate) fn send(&mut self, method: &str, path: &str, headers: &[&str]) {
        let mut request = format!("{method} {path} HTTP/1.1\r\n");
        if !headers.iter().any(|header| header.starts_with("Host:")) {
            request += &format!("Host: 127.0.0.1:{}\r\n", self.port);
        }
        request.extend(headers.iter().chain(&[""]).map(|header| format!("{header}\r\n")));
        self.stream.get_mut().write_all(request.as_bytes()).unwrap();
    }

    pub(crate) fn receive(&mut self) -> Answer {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert_ne!(self.stream.read_line(&mut head).unwrap(), 0, "closed without an answer");
        }
        let mut answer = Answer { status: head[9..12].parse().unwrap(), head, body: String::new() };
        let length = answer.header("content-length").unwrap().parse().unwrap();
        self.stream.by_ref().take(length).read_to_string(&mut answer.body).unwrap();
        answer.body = with_forward_slashes(answer.body);
        answer
    }

    pub(crate) fn ask(&mut self, method: &str, path: &str, headers: &[&str]) -> Answer {
        self.send(method, path, headers);
        self.receive()
    }
}

pub(crate) struct Answer {
    pub(crate) status: u16,
    pub(crate) head: String,
    pub(crate) body: String,
}

impl Answer {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("no JSON: {}", self.whole()))
    }

    pub(crate) fn whole(&self) -> String {
        format!("{}{}", self.head, self.body)
    }
}

pub(crate) struct Mcp {
    pub(crate) process: Process,
    /// The result of `initialize`.
    pub(crate) greeting: Value,
}

impl Mcp {
    pub(crate) fn start(home: &Home, flags: &[&str]) -> Self {
        let process = Process::start(home, &[&["mcp"], flags].concat());
        let mut mcp = Self { process, greeting: Value::Null };
        let client = json!({"name": "acme", "version": "1"});
        let hello =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
        mcp.greeting = mcp.ask("initialize", hello)["result"].take();
        mcp.send(json!({"method": "notifications/initialized"}));
        mcp
    }

    pub(crate) fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        writeln!(self.process.child.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    pub(crate) fn receive(&mut self) -> Value {
        serde_json::from_str(&self.process.line()).unwrap()
    }

    pub(crate) fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"id": 1, "method": method, "params": params}));
        self.receive()
    }

    pub(crate) fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.ask("tools/call", json!({"name": tool, "arguments": arguments}))["result"].take()
    }
}
