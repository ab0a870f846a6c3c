import assert from "node:assert/strict"
import { test } from "node:test"

import { Client } from "@modelcontextprotocol/client"
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio"
import { parse as parseToml } from "smol-toml"

import { connect } from "./support/mcp.js"
import { World } from "./support/world.js"

const SERVERS = {
  "claude-code": (world) => JSON.parse(world.read(".mcp.json")).mcpServers,
  cursor: (world) => JSON.parse(world.read(".cursor/mcp.json")).mcpServers,
  vscode: (world) => JSON.parse(world.read(".vscode/mcp.json")).servers,
  codex: (world) => parseToml(world.read("../home/.codex/config.toml")).mcp_servers,
  windsurf: (world) => JSON.parse(world.read("../home/.config/devin/mcp_config.json")).mcpServers,
  opencode: (world) => {
    const { command, environment } = JSON.parse(world.read("opencode.json")).mcp.wensity
    return { wensity: { command: command[0], args: command.slice(1), env: environment } }
  },
}

for (const [agent, servers] of Object.entries(SERVERS)) {
  test(`what setup writes for ${agent} installs an item from a bare environment`, async (context) => {
    const world = await World.start(context)
    world.fakePackageManagers()
    await world.ok(["init", "--template", "vite", "--no-install"])
    await world.ok(["setup", "--agent", agent])
    await world.ok(["daemon", "stop"])

    const { command, args, env } = servers(world).wensity
    // All that a desktop app would pass on, and what keeps the test in its own world.
    const { HOME, WENSITY_RUNTIME_DIR, WENSITY_API_URL, REGISTRY_URL } = world.env
    const bare = { PATH: "/usr/bin:/bin", HOME, WENSITY_RUNTIME_DIR, WENSITY_API_URL, REGISTRY_URL }
    const { tool } = await connect(context, world, { command, args, env: { ...bare, ...env } })

    const { planToken } = await tool("wensity_plan_install", { items: ["@starter/dialog"] })
    const install = await tool("wensity_install", { planToken })
    assert.equal(install.status, "installed")
    assert.ok(world.exists("src/components/wensity/dialog.tsx"))
    assert.match(world.read("../bin/runs"), /^npm install/)
  })
}

for (const agent of ["claude-code", "cursor", "vscode", "opencode"]) {
  test(`on MCP 2026-07-28, which has no roots, the entry for ${agent} finds the project`, async (context) => {
    const world = await World.start(context)
    await world.ok(["init", "--template", "vite", "--no-install"])
    await world.ok(["setup", "--agent", agent])
    const { command, args, env } = SERVERS[agent](world).wensity
    world.fakePackageManagers()

    const installFrom = async (cwd, item) => {
      const client = new Client({ name: "test", version: "0" }, { versionNegotiation: { mode: { pin: "2026-07-28" } } })
      await client.connect(new StdioClientTransport({ command, args, cwd, env: { ...env, ...world.env } }))
      context.after(() => client.close())
      assert.equal(client.getNegotiatedProtocolVersion(), "2026-07-28")
      await client.listTools()
      const tool = async (name, input) => (await client.callTool({ name, arguments: input })).structuredContent
      const { planToken } = await tool("wensity_plan_install", { items: [`@starter/${item}`] })
      assert.equal((await tool("wensity_install", { planToken })).status, "installed")
    }
    await installFrom(world.env.HOME, "dialog")
    assert.ok(world.exists("src/components/wensity/dialog.tsx"))

    // A copy of the project has the same entry, and must not install into the original.
    await world.check("cp", ["-a", world.project, "../copy"])
    await installFrom(`${world.root}/copy`, "tabs")
    assert.ok(world.exists("../copy/src/components/wensity/tabs.tsx"))
    assert.ok(!world.exists("src/components/wensity/tabs.tsx"))
  })
}
