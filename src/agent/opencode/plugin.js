// Written by `rhook install --agent opencode`, which also undoes any edit. It loads in OpenCode 1 and 2.
import { spawn } from "node:child_process"

const [PROGRAM, ...ARGS] = ["rhook"]
const TIMEOUT_MS = 600000

// rhook's reply. It fails unless there is one, as OpenCode itself would take no notice.
function rhook(payload) {
  return new Promise((resolve, reject) => {
    const child = spawn(PROGRAM, ARGS, { stdio: ["pipe", "pipe", "ignore"], timeout: TIMEOUT_MS, windowsHide: true })
    const chunks = []
    child.on("error", reject)
    child.stdin.on("error", () => {})
    child.stdout.on("data", (chunk) => chunks.push(chunk))
    child.on("close", (code, signal) => {
      try {
        if (code !== 0) throw new Error(`it ended with ${signal ?? `status ${code}`}`)
        resolve(JSON.parse(Buffer.concat(chunks).toString()))
      } catch (error) {
        reject(error)
      }
    })
    child.stdin.end(JSON.stringify(payload))
  })
}

const joined = (...texts) => texts.filter(Boolean).join("\n\n")
const textOf = (content) => joined(...[content ?? []].flat().map((part) => part.text ?? part.resource?.text))
const withText = (content, text) => [
  { type: "text", text },
  ...[content ?? []].flat().filter((part) => typeof part === "object" && !textOf(part)),
]

// What both lines share. `lookUp` gives a session's `{ parent, directory }`, and `notify` tells the user something.
function bridge(line, directory, lookUp, notify) {
  const started = new Map()
  const waitingContext = new Map()

  async function place(id) {
    const session = await lookUp(id).catch(() => ({}))
    const cwd = session.directory ?? directory
    return { opencode: line, cwd, session_id: session.parent ?? id, agent_id: session.parent && id }
  }

  async function send(hook_event_name, where, fields) {
    const reply = await rhook({ hook_event_name, ...where, ...fields }).catch((error) => {
      const fault = `rhook could not be run (${PROGRAM}: ${error.message})`
      return hook_event_name === "PreToolUse" ? { deny: `${fault}, so this call is refused.` } : { notice: fault }
    })
    if (reply.notice) notify(reply.notice)
    return reply
  }

  return {
    // Gives the new input, if there is one.
    async before(id, call) {
      const reply = await send("PreToolUse", await place(id), call)
      if (reply.deny) throw new Error(joined(reply.deny, reply.context))
      if (reply.context) waitingContext.set(call.tool_use_id, reply.context)
      return reply.input
    },
    // Gives the new output, if there is one.
    async after(id, call) {
      const reply = await send("PostToolUse", await place(id), call)
      const context = joined(waitingContext.get(call.tool_use_id), reply.context)
      waitingContext.delete(call.tool_use_id)
      if (reply.output || context) return joined(reply.output?.text ?? call.output, context)
    },
    // Gives the context to add. No event for a session's start is awaited, so its first prompt stands in.
    async prompt(id, prompt) {
      const where = await place(id)
      const isFirst = !started.has(id)
      started.set(id, where)
      if (where.agent_id) return isFirst ? (await send("SubagentStart", where)).context : ""
      const opening = isFirst ? await send("SessionStart", where, { source: "startup" }) : {}
      const reply = await send("UserPromptSubmit", where, { prompt })
      if (reply.deny) notify(reply.deny)
      if (reply.deny) throw new Error(reply.deny)
      return joined(opening.context, reply.context)
    },
    // Gives the reason to go on, if there is one.
    async stop(id) {
      const where = await place(id)
      return (await send(where.agent_id ? "SubagentStop" : "Stop", where, { stop_hook_active: false })).deny
    },
    async end() {
      for (const where of started.values()) if (!where.agent_id) await send("SessionEnd", where, { reason: "other" })
    },
  }
}

async function firstLine({ directory, client }) {
  const parents = new Map()
  const lookUp = async (id) => ({ parent: parents.get(id) })
  const notify = (message) => client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {})
  const hooks = bridge(1, directory, lookUp, notify)
  const failed = new Set()
  const named = (call, tool_input) => ({ tool_name: call.tool, tool_input, tool_use_id: call.callID })
  return {
    "tool.execute.before": async (call, out) => {
      const input = await hooks.before(call.sessionID, named(call, out.args))
      if (!input) return
      // A new object would be ignored.
      for (const key of Object.keys(out.args)) delete out.args[key]
      Object.assign(out.args, input)
    },
    "tool.execute.after": async (call, out) => {
      if (!out) return
      const result = { output: out.content ? textOf(out.content) : out.output, exit_code: out.metadata?.exit }
      const text = await hooks.after(call.sessionID, { ...named(call, call.args), ...result })
      if (text === undefined) return
      if (out.content) out.content = withText(out.content, text)
      else out.output = text
    },
    "chat.message": async ({ sessionID }, { parts }) => {
      failed.delete(sessionID)
      const context = await hooks.prompt(sessionID, textOf(parts))
      const last = parts.findLast((part) => part.type === "text")
      if (context && last) last.text = joined(last.text, context)
    },
    event: async ({ event: { type, properties } }) => {
      const id = properties?.sessionID
      if (type === "session.created") parents.set(properties.info.id, properties.info.parentID)
      if (type === "session.error") failed.add(id)
      if (type !== "session.idle" || failed.has(id)) return
      const text = await hooks.stop(id)
      // A subagent's answer has been taken by now.
      if (!text || parents.get(id)) return
      await client.session.prompt({ path: { id }, body: { parts: [{ type: "text", text }] } }).catch(() => {})
    },
    dispose: hooks.end,
  }
}

async function secondLine(context) {
  if (!context.tool) return
  const lookUp = async (sessionID) => {
    const session = await context.session.get({ sessionID })
    return { parent: session.parentID, directory: session.location?.directory }
  }
  const hooks = bridge(2, context.location.directory, lookUp, () => {})
  const named = (call) => ({ tool_name: call.tool, tool_input: call.input, tool_use_id: call.id })
  await context.tool.hook("execute.before", async (call) => {
    call.input = (await hooks.before(call.sessionID, named(call))) ?? call.input
  })
  await context.tool.hook("execute.after", async (call) => {
    const { result, error } = call
    const content = typeof result?.content === "string" ? { text: result.content } : result?.content
    const outcome = { output: result ? textOf(content) : error?.message, exit_code: result?.metadata?.exit }
    const text = await hooks.after(call.sessionID, { ...named(call), ...outcome, failed: !result })
    if (text === undefined) return
    if (!result) throw new Error(text)
    const output = typeof result.output === "string" ? text : result.output
    call.result = { ...result, output, content: withText(content, text) }
  })
  // The hooks above must stand even in a version that has dropped one of these.
  const optional = (name, hook) => (async () => context.session.hook(name, hook))().catch(() => {})
  await optional("prompt", async ({ sessionID, prompt }) => {
    prompt.text = joined(prompt.text, await hooks.prompt(sessionID, prompt.text))
  })
  await optional("experimental.idle", async ({ sessionID }) => {
    const text = await hooks.stop(sessionID)
    if (text) await context.session.synthetic({ sessionID, text })
  })
  return hooks.end
}

export default { id: "rhook", server: firstLine, setup: secondLine }
