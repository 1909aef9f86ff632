// The five tabs. Each takes the number of the item that the address names, if it names one, and returns its contents.

const numbered = (items, n) => items.find((item) => item.number === n);
const newestFirst = (items) => [...items].reverse();
const executorName = (id) => data.executors.find((e) => e.id === id)?.name ?? "a lost executor";
const stagesOf = (job) => job.stages.map((n) => numbered(data.stages, n)).filter(Boolean);
const returned = (e) => data.executors.find((other) => other.name === e.name) !== e;
const links = (tab, numbers) => numbers.map((n, i) => [i > 0 && ", ", link(`${tab}/${n}`, String(n))]);
const clock = (ms) => new Date(Date.parse(data.began) + ms).toLocaleTimeString("en-GB");
const dropped = (shown, total, nouns) => shown < total && note(`The latest ${number(shown)} of ${number(total)} ${nouns} are kept.`);
const kinds = (stages) => [...new Set(stages.flatMap((stage) => stage.advice.map((a) => a.kind)))].map((kind) => badge("advice", kind));

// chosen returns the item to show in full: the one that is named, or else the latest, unless that is still waiting.
const chosen = (items, n) => (n ? numbered(items, n) : (items.findLast((item) => item.state !== "waiting") ?? items.at(-1)));
const gone = (noun, n) => empty(`${noun} ${n} is not here`, "Only the latest are kept.");

const list = (tab, columns, items, item) => div("card flush", scroller(tab, "list", table(columns, newestFirst(items), { tab, chosen: item, id: tab + "-table" })));

function adviceOf(stages, named) {
  const all = stages.flatMap((stage) => stage.advice.map((a) => div("advice", badge("advice", a.kind),
    div("", html("b", {}, named && [link(`stages/${stage.number}`, `Stage ${stage.number}`), ": "], a.fact), html("p", {}, a.try)))));
  const most = 4;
  return [all.slice(0, most), all.length > most && note("The ", link("stages", "Stages"), ` tab has ${all.length - most} more.`)];
}

function setbacks(counts) {
  const parts = [counts.failed && `${number(counts.failed)} failed`, counts.lost && `${number(counts.lost)} lost`, counts.killed && `${number(counts.killed)} stopped`];
  return parts.filter(Boolean).join(", ");
}

function jobsTab(n) {
  const t = data.totals, job = chosen(data.jobs, n), lost = data.executors.filter((e) => !e.alive).length;
  const summary = tiles(
    ["Jobs", number(t.jobs), t.failedJobs ? `${number(t.failedJobs)} failed` : ""],
    ["Tasks done", number(t.committed), setbacks(t)],
    ["Task time", duration(t.time), `in ${duration(data.now)}`],
    ["Input", bytes(t.input), t.output ? `${bytes(t.output)} written` : ""],
    ["Shuffle read", bytes(t.shuffleRead), t.spilled ? `${bytes(t.spilled)} spilled` : ""],
    ["Executors", number(data.executors.length - lost), lost ? `${lost} lost` : ""]);
  if (!data.jobs.length) return [summary, empty("No job yet", "Transformations only describe data. A job starts when an action, such as Count or Collect, asks for a result.")];
  const columns = [
    ["Job", (j) => link(`jobs/${j.number}`, String(j.number)), "id"],
    ["Action", (j) => [html("b", {}, j.name), site(j.site), j.query && link(`sql/${j.query}`, site(`for query ${j.query}`)), kinds(stagesOf(j))], "wide"],
    ["State", (j) => badge(j.state)],
    ["Started", (j) => clock(j.start), "figure"],
    ["Took", took, "figure"],
    ["Stages", (j) => [number(j.stages.length + (j.omitted ?? 0)), j.skipped.length > 0 && span("faint", ` + ${j.skipped.length} skipped`)]],
    ["Tasks", taskGauge],
  ];
  return [summary, list("jobs", columns, data.jobs, job), dropped(data.jobs.length, t.jobs, "jobs"), job ? jobDetail(job) : gone("Job", n)];
}

function jobDetail(job) {
  const stages = stagesOf(job), drawn = data.stages.filter((s) => job.stages.includes(s.number) || job.skipped.includes(s.number));
  const missing = job.stages.length + job.skipped.length - drawn.length + (job.omitted ?? 0);
  return [
    heading(`Job ${job.number}: ${job.name}`, site(job.site), badge(job.state), job.query && link(`sql/${job.query}`, `for query ${job.query}`)),
    job.error && message(job.error),
    card("Graph", "A box is a stage: its operators run as one pipeline in each task. An arrow between boxes is a shuffle.",
      drawn.length > 0 && graph(`job-${job.number}`, drawn, job.skipped), missing > 0 && note(`Not drawn: ${plural(missing, "earlier stage")}.`)),
    card("Timeline", "A bar is a task, and a row is a slot of an executor.", timeline(`job-${job.number}`, stages, job.start, job.end)),
    adviceOf(stages, true),
  ];
}

function stagesTab(n) {
  if (!data.stages.length) return empty("No stage yet", "A job is cut into stages at its shuffles. A stage has one task for each partition.");
  const stage = chosen(data.stages, n);
  const columns = [
    ["Stage", (s) => link(`stages/${s.number}`, String(s.number)), "id"],
    ["Ends with", (s) => [html("b", {}, s.name), site(s.site), kinds([s])], "wide"],
    ["State", (s) => badge(s.state)],
    ["Took", took, "figure"],
    ["Rows", (s) => orDash(s.rows), "figure"],
    ["Input", (s) => orDash(s.input, bytes), "figure"],
    ["Shuffle read", (s) => orDash(s.shuffleRead, bytes), "figure"],
    ["Shuffle write", (s) => orDash(s.shuffleWrite, bytes), "figure"],
    ["Tasks", taskGauge],
  ];
  return [lead("A job is cut into stages at its shuffles. A stage has one task for each partition, and ends when its slowest task does."),
    list("stages", columns, data.stages, stage), stage ? stageDetail(stage) : gone("Stage", n)];
}

function stageDetail(s) {
  const jobs = data.jobs.filter((j) => j.stages.includes(s.number)).map((j) => j.number), { slowest = [], failures = [] } = s.detail ?? {};
  const again = [s.retries && `${number(s.retries)} ran again`, s.speculative && `${number(s.speculative)} copied`, setbacks(s)];
  const where = ["Executor", (t) => executorName(t.executor)], task = ["Task", (t) => number(t.task), "id"];
  return [
    heading(`Stage ${s.number}: ${s.name}`, site(s.site), badge(s.state), jobs.length > 0 && span("faint", "in job ", links("jobs", jobs))),
    tiles(["Tasks done", number(s.committed), again.filter(Boolean).join(", ")], ["Task time", duration(s.time), s.end > 0 && `in ${took(s)}`], ["Rows", number(s.rows)],
      ["Input", bytes(s.input), s.output > 0 && `${bytes(s.output)} written`], ["Shuffle read", bytes(s.shuffleRead)], ["Shuffle write", bytes(s.shuffleWrite)], ["Spilled", bytes(s.spilled)]),
    adviceOf([s]),
    card("Timeline", "A bar is a task, and a row is a slot of an executor.", timeline(`stage-${s.number}`, [s], s.start, s.end)),
    failures.length > 0 && card("Failures", failures.length < s.failed + s.lost && `${failures.length} of ${number(s.failed + s.lost)}`,
      table([task, where, ["At", (f) => clock(f.at), "figure"], ["Message", (f) => message(f.message), "wide"]], failures, { id: "failures" })),
    div("columns",
      card("Pipeline", "", graph(`stage-${s.number}`, [s]), s.omitted && note(`${plural(s.omitted, "operator")} from the middle left out.`)),
      div("", card("Spread of tasks", "How many tasks took how long.", s.committed ? [histogram(s), quartiles(s)] : note("No task has finished.")), locality(s))),
    slowest.length > 0 && card("Slowest tasks", "", table([task, [...where, "wide"], ["Took", (t) => duration(t.time), "figure"], ["Rows", (t) => orDash(t.rows), "figure"],
      ...[["Input", "input"], ["Shuffle read", "shuffleRead"], ["Shuffle write", "shuffleWrite"], ["Spilled", "spilled"]].map(([title, key]) => [title, (t) => orDash(t[key], bytes), "figure"]),
    ], slowest)),
  ];
}

function quartiles({ spread }) {
  const rows = [["Time", spread.time, duration], ["Bytes read", spread.read, bytes], ["Rows", spread.rows, number]].filter(([, values]) => values[4] > 0);
  const figures = ["Least", "25%", "Median", "75%", "Most"].map((title, i) => [title, ([, values, format]) => format(values[i]), "figure"]);
  return table([["Each task", ([title]) => title], ...figures], rows);
}

function locality(s) {
  const names = { executor: "on the executor that had their data", host: "on its host", rack: "in its rack", far: "far from their data", anywhere: "could run anywhere" };
  const levels = Object.keys(names).filter((level) => s.locality[level] > 0);
  return levels.length > 0 && card("Locality", "Where attempts ran.",
    meter(sum(levels, (level) => s.locality[level]), ...levels.map((level) => [s.locality[level], `near-${level}`])),
    div("legend", levels.map((level) => span("entry", html("i", { class: `dot near-${level}` }), `${number(s.locality[level])} ${names[level]}`))));
}

function storageTab() {
  if (!data.storage.length) return empty("Nothing is cached", "Cache() on an RDD, or CACHE TABLE in SQL, keeps partitions on the executors that compute them, so that later jobs need not compute them again.");
  const dataset = (d) => {
    const total = (key) => sum(d.holdings, (h) => h[key]), size = (h) => h.memory + h.disk, largest = greatest(d.holdings, size);
    return html("div", { "data-dataset": d.name },
      heading(d.name, site(d.site), d.freed ? badge("cancelled", "freed") : badge("done", `in ${d.level}`), span("faint", "first used in stage ", links("stages", [d.stage]))),
      tiles([d.freed ? "Partitions when freed" : "Partitions kept", number(total("partitions")), total("partitions") > d.partitions ? `of ${number(d.partitions)}, with copies` : `of ${number(d.partitions)}`],
        ["In memory", bytes(total("memory"))], ["On disk", bytes(total("disk"))],
        ["Computed", number(d.computed), d.computed > d.partitions && `${number(d.computed - d.partitions)} of them again`], ["Read from the cache", number(d.hits), d.computed > 0 && !d.hits && "not used again so far"]),
      d.holdings.length > 0 && div("card flush", table([
        ["Executor", (h) => html("b", {}, executorName(h.executor))], ["Partitions", (h) => number(h.partitions), "figure"],
        ["In memory", (h) => orDash(h.memory, bytes), "figure"], ["On disk", (h) => orDash(h.disk, bytes), "figure"],
        ["Size", (h) => meter(largest, [h.memory, "done"], [h.disk, "near-far"]), "wide"],
      ], d.holdings)));
  };
  return [lead("A cached partition stays on the executor that computed it. If it is lost or evicted, its lineage makes it again."), newestFirst(data.storage).map(dataset)];
}

// latestStages returns the latest stages, for as long as their timelines are quick to draw.
function latestStages() {
  let room = 5000;
  return data.stages.slice(data.stages.findLastIndex((s) => !s.detail || (room -= s.detail.timeline.length) < 0) + 1).filter((s) => s.end > 0);
}

function executorsTab() {
  const busy = (e) => Math.min(e.busy, e.slots); // Any more are waiting for a slot.
  const slots = (e) => gauge(meter(e.slots, [busy(e), "running"]), `${busy(e)} / ${e.slots}`);
  const memory = (e) => gauge(meter(e.memory, [e.stored, "done"]), `${bytes(e.stored)} / ${bytes(e.memory)}`);
  const columns = [
    ["Executor", (e) => [html("b", {}, e.name), site(e.host + (e.rack ? `, ${e.rack}` : "")), e.trouble ? div("trouble", e.trouble) : returned(e) && div("hint", "came back, empty")], "wide"],
    ["State", (e) => (!e.alive ? badge("failed", "lost") : data.finished ? badge("cancelled", "stopped") : badge("done", "alive"))],
    ["Joined", (e) => clock(e.joined), "figure"],
    ["Last heartbeat", (e) => (e.alive && !data.finished ? `${duration(data.now - e.heartbeat)} ago` : clock(e.heartbeat)), "figure"],
    ["Busy slots", slots, "narrow"], ["Blocks / budget", memory, "narrow"],
    ["Tasks done", (e) => [number(e.committed), setbacks(e) && div("faint", setbacks(e))], "figure"],
    ["Task time", (e) => orDash(e.time, duration), "figure"],
    ["Shuffle read", (e) => orDash(e.shuffleRead, bytes), "figure"],
  ];
  const stages = latestStages();
  return [lead("An executor runs one task in each slot. Its blocks are map outputs and cached partitions; half of its budget is kept for running tasks."),
    div("card flush", scroller("executors", "", table(columns, data.executors, { id: "executors-table" }))),
    stages.length > 0 && card("Timeline", stages.length < data.stages.length ? "The latest stages." : "Every stage.",
      timeline("executors", stages, Math.min(...stages.map((s) => s.start)), greatest(stages, (s) => s.end)))];
}

function sqlTab(n) {
  if (!data.sql.length) return empty("No query yet", "Each SQL query or DataFrame that runs is listed here, with the rows and the time of each operator of its plan.");
  const query = chosen(data.sql, n), jobsOf = (q) => data.jobs.filter((j) => j.query === q.number);
  const columns = [
    ["Query", (q) => link(`sql/${q.number}`, String(q.number)), "id"],
    ["Text", (q) => div("one-line", html("code", {}, clip(q.text || "DataFrame", 200)), site(q.site)), "wide"],
    ["State", (q) => badge(q.state)],
    ["Started", (q) => clock(q.start), "figure"],
    ["Took", took, "figure"],
    ["Rows", (q) => (q.plan[0].measured ? number(q.plan[0].rows) : span("faint", "–")), "figure"],
    ["Jobs", (q) => number(jobsOf(q).length), "figure"],
  ];
  return [lead("A query is planned as a tree of operators, and runs as one job or several."), list("sql", columns, data.sql, query),
    dropped(data.sql.length, data.totals.queries, "queries"), query ? queryDetail(query, jobsOf(query)) : gone("Query", n)];
}

function queryDetail(q, jobs) {
  const slowest = greatest(q.plan, (node) => node.time), stages = [...new Set(jobs.flatMap(stagesOf))];
  const operator = (node) => {
    const name = node.text.split("(")[0];
    return div("node", branch(node.branch), div("", html("b", {}, name), html("code", {}, node.text.slice(name.length)), node.note && div("faint", node.note)));
  };
  const plan = table([["Operator", operator, "wide"], ["Rows", (node) => node.measured && number(node.rows), "figure"],
    ["Own time, over all tasks", (node) => node.measured && gauge(meter(slowest, [node.time, "heat"]), orDash(node.time, duration))]], q.plan, { id: "plan" });
  return [
    heading(`Query ${q.number}`, site(q.site), badge(q.state), jobs.length > 0 && span("faint", jobs.length > 1 ? "ran as jobs " : "ran as job ", links("jobs", jobs.map((j) => j.number)))),
    q.text && html("pre", { class: "card sql" }, q.text), q.error && message(q.error),
    card("Plan", q.state === "running" ? "Rows and times come when the query ends. Its jobs show them as they go." : "Rows flow upwards, from the scans to the result.",
      scroller(`plan-${q.number}`, "", plan), q.omitted && note(`${plural(q.omitted, "more operator")} left out.`)),
    card("Timeline", "A bar is a task, and a row is a slot of an executor.", timeline(`query-${q.number}`, stages, q.start, q.end)),
    adviceOf(stages, true),
  ];
}

// branch draws the lines that lead to a node of a plan. They come as text, five characters to a level.
function branch(text) {
  const shapes = { "│": "pass", "├": "fork", "└": "last" };
  return (text.match(/.{5}/g) ?? []).map((level) => html("i", { class: `twig ${shapes[level[2]] ?? ""}` }));
}

