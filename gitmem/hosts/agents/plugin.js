// {stamp}
// Hands the agent's events to `gitmem hook`. With no gitmem, or a broken one, it does nothing.
import { execFile, spawnSync } from "node:child_process"
import { randomBytes } from "node:crypto"

const HOST = "{host}"
// The `run` command exits before another turn can start, so what is queued stays queued.
const ONE_TURN = process.argv.slice(1, 4).includes("run")

// An exception in a hook would kill the user's prompt.
const guarded = (hook) => (input, output) => hook(input, output).catch(() => {})

const server = async ({ directory, client }) => {
  const sessions = new Map()
  const state = (id) => sessions.get(id) ?? sessions.set(id, { usage: {} }).get(id)

  const ask = (event, id, fields = {}) =>
    new Promise((resolve) => {
      const session = state(id)
      const usage = event === "start" ? {} : session.usage
      if (event !== "start") session.usage = {}
      const options = { cwd: directory, timeout: 30000, windowsHide: true }
      const child = execFile("gitmem", ["hook", HOST, event], options, (error, out) =>
        resolve(error ? "" : out.trim()),
      )
      child.stdin.on("error", () => {})
      child.stdin.end(JSON.stringify({ session_id: id, cwd: directory, ...usage, ...fields }))
    })
  // `run` exits without waiting for an event's handler, so the last reply's size is handed over in one step.
  const tellNow = (id) => {
    const session = state(id)
    if (session.isChild || session.usage.output_tokens === undefined) return
    const input = JSON.stringify({ session_id: id, cwd: directory, ...session.usage })
    session.usage = {}
    spawnSync("gitmem", ["hook", HOST, "reply"], { cwd: directory, timeout: 30000, windowsHide: true, input })
  }
  // The system prompt is built anew for every request, so its text is kept until a compaction.
  const memory = (id) => (state(id).memory ??= ask("start", id))

  const measure = ({ id, sessionID, role, summary, time, tokens }) => {
    const session = state(sessionID)
    if (role !== "assistant" || summary || !time?.completed || !tokens || session.measured === id) return
    session.measured = id
    const output = tokens.output + (tokens.reasoning ?? 0)
    const used = tokens.input + output + (tokens.cache?.read ?? 0) + (tokens.cache?.write ?? 0)
    session.usage = {
      output_tokens: Math.max(output, session.usage.output_tokens ?? 0),
      context_share: session.context ? used / session.context : 0,
    }
  }

  return {
    "experimental.chat.system.transform": guarded(async ({ sessionID, model }, output) => {
      if (!sessionID) return
      state(sessionID).context = model?.limit?.context
      const text = await memory(sessionID)
      if (text) output.system.push(text)
    }),
    "chat.message": guarded(async ({ sessionID }, output) => {
      await memory(sessionID)
      const typed = output.parts.filter((part) => part.type === "text" && !part.synthetic)
      const text = await ask("prompt", sessionID, { prompt: typed.map((part) => part.text).join("\n") })
      if (!text) return
      const id = `prt_${randomBytes(13).toString("hex")}`
      output.parts.push({ id, sessionID, messageID: output.message.id, type: "text", text, synthetic: true })
    }),
    "tool.execute.after": guarded(async ({ sessionID, args }, output) => {
      if (typeof output?.output !== "string") return
      const text = await ask("tool", sessionID, { tool_input: args })
      if (text) output.output += `\n\n${text}`
    }),
    "shell.env": guarded(async ({ sessionID }, output) => {
      if (sessionID && !process.env.GITMEM_SESSION) output.env.GITMEM_SESSION = sessionID
    }),
    event: guarded(async ({ event: { type, properties } }) => {
      const id = properties.sessionID ?? properties.info?.id
      if (type === "message.updated") measure(properties.info)
      if (type === "session.created") state(id).isChild = Boolean(properties.info?.parentID)
      if (type === "session.compacted") Object.assign(state(id), { memory: undefined, usage: {} })
      if (type === "session.deleted") sessions.delete(id)
      if (type !== "session.idle" || state(id).isChild) return
      if (ONE_TURN) return tellNow(id)
      const text = await ask("stop", id)
      if (text) await client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text }] } })
    }),
    dispose: guarded(async () => [...sessions.keys()].forEach(tellNow)),
  }
}

export default { id: "gitmem", server }
