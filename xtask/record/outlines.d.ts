// The keys of the files for which no client publishes a list. outline.py reads this file.
// Claude Code's settings and hooks are in the Agent SDK's types, and Codex names its own keys.

interface PluginManifest {
  name: string;
  $schema?: string;
  displayName?: string;
  version?: string;
  description?: string;
  author?: object;
  homepage?: string;
  repository?: string;
  license?: string;
  keywords?: string[];
  defaultEnabled?: boolean;
  dependencies?: (string | { name: string; marketplace?: string; version?: string; })[];
  skills?: string | '.' | (string | '.')[];
  agents?: string | string[];
  commands?: string | string[] | {
    [name: string]:
      { source: string; description?: string; argumentHint?: string; model?: string; allowedTools?: string[]; }
      | { content: string; };
  };
  workflows?: string | string[];
  outputStyles?: string | string[];
  themes?: string | string[];
  types?: string;
  hooks?: string | object | (string | object)[];
  mcpServers?: string | object | (string | object)[];
  lspServers?: string | (string | object)[] | {
    [name: string]: {
      command: string;
      extensionToLanguage: { [ending: string]: string; };
      args?: string[];
      transport?: 'stdio' | 'socket';
      env?: { [name: string]: string; };
      initializationOptions?: unknown;
      settings?: unknown;
      workspaceFolder?: string;
      startupTimeout?: number;
      shutdownTimeout?: number;
      requestTimeout?: number;
      restartOnCrash?: boolean;
      maxRestarts?: number;
      diagnostics?: boolean;
    };
  };
  monitors?: string | { name: string; command: string; description: string; when?: string; }[];
  channels?: { server: string; displayName?: string; userConfig?: object; }[];
  settings?: object;
  userConfig?: {
    [name: string]: {
      type: 'string' | 'number' | 'boolean' | 'directory' | 'file';
      title: string;
      description: string;
      required?: boolean;
      default?: string | number | boolean | string[];
      multiple?: boolean;
      sensitive?: boolean;
      min?: number;
      max?: number;
      options?: string[];
    };
  };
  experimental?: {
    evals?: string | string[];
    monitors?: string | object[];
    outputStyles?: string | string[];
    themes?: string | string[];
    syntaxHighlighting?: object;
  };
}

interface PluginHooksFile {
  hooks: object;
  description?: string;
  modules?: string[];
}

interface ClaudeSubagent {
  name: string;
  description: string;
  tools?: string | string[];
  disallowedTools?: string | string[];
  model?: string;
  color?: string;
  permissionMode?: string;
  maxTurns?: number;
  skills?: string[];
  mcpServers?: (string | object)[];
  hooks?: object;
  memory?: string;
  background?: boolean;
  effort?: string | number;
  isolation?: string;
  initialPrompt?: string;
}

// The keys that Codex leaves out of its answer while they are not set.
interface CodexConfig {
  profile?: never;
  hooks?: object;
  mcp_servers?: object;
  plugins?: { [name: string]: { enabled?: unknown; }; };
  model_providers?: { [name: string]: { name: unknown; }; };
  skills?: { max_context_tokens?: unknown; bundled?: unknown; config?: unknown; include_instructions?: unknown; };
}

// It may also have every key of config.toml.
interface CodexSubagent {
  name: string;
  description: string;
  developer_instructions: string;
  nickname_candidates?: string[];
}

interface CodexHook {
  hook: {
    type: 'command';
    command: string;
    commandWindows?: string;
    timeout?: number;
    async?: boolean;
    statusMessage?: string;
    additionalContextLimit?: number;
    onFailure?: 'continue' | 'block';
  } | {
    type: 'mcp_tool';
    server: string;
    tool: string;
    input?: object;
    timeout?: number;
    statusMessage?: string;
    onFailure?: 'continue' | 'block';
  } | { type: 'prompt'; } | { type: 'agent'; };
}

interface OpenCodeSubagent {
  description?: string;
  mode?: 'subagent' | 'primary' | 'all';
  model?: string;
  variant?: string;
  temperature?: number;
  top_p?: number;
  tools?: { [name: string]: boolean; };
  disable?: boolean;
  hidden?: boolean;
  color?: string | 'primary' | 'secondary' | 'accent' | 'success' | 'warning' | 'error' | 'info';
  steps?: number;
  maxSteps?: number;
  options?: object;
  permission?: 'ask' | 'allow' | 'deny' | object;
}
