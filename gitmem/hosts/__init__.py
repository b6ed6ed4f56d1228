"""Where gitmem runs: git hooks, GitHub, agents, the MCP server, the skills."""
