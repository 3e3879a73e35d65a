// Tries each form of the open page that no earlier page had. It gives the routes of those that edit
// stored values, and a line for each fault.
(async () => {
  const script = (name) => import(new URL(`${name}.js`, document.scripts[0].src));
  const { formChanges, formValues } = await script("form-values");
  const { fieldsOf, givenState, stateOf, revert } = await script("fields");
  const { call } = await script("api");

  const until = async (what, found) => {
    for (const end = Date.now() + 20_000; !found(); await new Promise((resolve) => setTimeout(resolve, 10))) {
      if (Date.now() > end) throw new Error(`gave up waiting for ${what}`);
    }
  };
  const expect = (holds, fault) => {
    if (!holds) throw new Error(fault);
  };
  const answer = async (selector) => {
    const button = document.querySelector(`dialog.confirm[open] ${selector}`);
    button?.click();
    await until("the dialog to go", () => !button?.isConnected);
  };
  const click = (button, detail) =>
    button.dispatchEvent(new MouseEvent("click", { detail, bubbles: true, cancelable: true }));
  const submitOf = (form) => form.querySelector("button:not([type=button], [form], :disabled)");
  const open = (form) =>
    [...document.querySelectorAll(`[data-open="${form.closest("dialog")?.id}"]`)].at(-1)?.click();

  const requests = [];
  let pretend = false;
  const { open: begin, send } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.open = function (method, address) {
    // A page also reads its news and renders previews, at times of its own.
    this.writes = method !== "GET" && !address.endsWith("/preview");
    return begin.call(this, method, address);
  };
  XMLHttpRequest.prototype.send = function (body) {
    if (!this.writes) return send.call(this, body);
    requests.push(body);
    if (!pretend) return send.call(this, body);
    Object.defineProperties(this, { status: { value: 200 }, response: { value: {} } });
    setTimeout(() => this.onloadend());
  };
  const swallow = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };

  /** One more click comes before the reply, and the second half of a double click after it. */
  async function doubleClick(form) {
    const button = submitOf(form);
    if (!button || form.querySelector("[data-upload]")) return;
    [pretend, requests.length, form.noValidate] = [true, 0, true];
    document.addEventListener("reply", swallow, true);
    click(button, 1);
    click(button, 1);
    await answer("[value=yes]");
    await until("the reply", () => form.ariaBusy === "false");
    click(button, 2);
    await new Promise((resolve) => setTimeout(resolve));
    document.removeEventListener("reply", swallow, true);
    [pretend, form.noValidate] = [false, false];
    expect(!document.querySelector("dialog.confirm"), "a double click asked twice");
    expect(requests.length === 1, `a double click sent ${requests.length} requests`);
  }

  const kinds = ["textarea", "text", "number", "select-one", "list", "checkbox"];
  const kindOf = (field) =>
    kinds.indexOf("list" in field.dataset && field.type === "text" ? "list" : field.type);
  const editable = (form) =>
    fieldsOf(form)
      .filter((field) => field.name && kindOf(field) >= 0)
      .filter(
        (field) =>
          !field.matches(
            ":disabled, [readonly], [data-json], [data-with], [name=slug], [name=problems], [name=label], [name=user], [name=reason]",
          ),
      )
      // What is typed here is neither a path nor a country's code.
      .filter((field) => !field.pattern?.startsWith("/") && field.name !== "country")
      .filter((field) => !form.dataset.api.includes(`?${field.name}=`))
      .sort((a, b) => kindOf(a) - kindOf(b));
  function edit(field, step) {
    if (field.type === "checkbox") field.checked = !field.checked;
    else if (field.type === "select-one") field.selectedIndex = (field.selectedIndex + step) % field.length;
    else if (field.type === "number") field.value = Number(field.value || field.min) + step;
    else field.value = `edit${tried.size}-${fieldsOf(field.form).indexOf(field)}-${step}.org`;
    return stateOf(field);
  }

  /** Someone else changes a field that is being edited here too, beside another. */
  async function staleSave(form) {
    open(form);
    delete form.dataset.next;
    delete form.dataset.reloads;
    const [contested, own] = editable(form);
    for (const reason of form.querySelectorAll("[name=reason]")) reason.value = "A reason.";
    const api = form.dataset.api;
    const values = formValues(form, null, true);
    const inPath = [...api.matchAll(/\{(\w+)\}/g)].map(([, name]) => name);
    const path = api.split(" ")[1].replace(/\{(\w+)\}/g, (_match, name) => encodeURIComponent(values[name]));
    const theirs = edit(contested, 1);
    const { changes } = formChanges(form, null);
    for (const name of inPath) delete changes[name];
    contested.value = givenState(contested);
    const wanted = [edit(contested, 2), own && edit(own, 1)];
    await call("PATCH", path, changes);

    requests.length = 0;
    form.requestSubmit(submitOf(form));
    await answer("[value=yes]");
    await until("the refusal", () => document.querySelector(".clash") || form.ariaBusy === "false");
    const shown = [...document.querySelectorAll(".clash pre")].map((value) => value.textContent);
    expect(
      shown.length === 2 && shown[0] !== shown[1],
      `the stale save ${requests} showed [${shown}] ${form.querySelector(".form-error")?.textContent}`,
    );
    expect(stateOf(contested) === wanted[0], "the refusal dropped what was typed");
    const touched = [contested, own, ...form.querySelectorAll("[type=hidden], [name=reason]")].map(
      (field) => field?.name.split(".")[0],
    );
    const needless = Object.keys(JSON.parse(requests[0])).filter(
      (name) => name !== "expected" && !touched.includes(name),
    );
    expect(needless.length === 0, `it sent the untouched ${needless}`);

    await answer("[value=theirs]");
    await until("the save", () => form.ariaBusy === "false");
    expect(!form.querySelector(".form-error"), form.querySelector(".form-error")?.textContent);
    open(form);
    expect(
      givenState(contested) === theirs,
      `it undid ${contested.name}, which is now ${givenState(contested)}`,
    );
    expect(!own || givenState(own) === wanted[1], `it lost ${own?.name}`);
  }

  const tried = new Set(JSON.parse(sessionStorage.getItem("tried")));
  const lines = [];
  // The last row of a list is not the administrator's own.
  for (const form of [...document.querySelectorAll('form[data-api*=" "]')].reverse()) {
    const route = form.dataset.api
      .replace(/\?.*/, "")
      .replace(/\/(contests|courses|problems|users|languages|tasks|members)\/[^/]+|\/\d+/g, "/$1");
    const shape = `${route} ${fieldsOf(form)
      .map((field) => field.name)
      .slice(0, route.endsWith("/ruling") ? 1 : undefined)}`;
    if (tried.has(shape) || !form.isConnected) continue;
    tried.add(shape);
    try {
      await doubleClick(form);
      const showsValues = fieldsOf(form).some(
        (field) => field.name && field.defaultValue && field.type !== "checkbox",
      );
      expect(!route.startsWith("PUT") || !showsValues, "it shows stored values, and sends them all back");
      // Two people who change one checkbox agree.
      const canClash = editable(form).some((field) => field.type !== "checkbox");
      if (route.startsWith("PATCH") && !("transient" in form.dataset) && canClash) {
        await staleSave(form);
        lines.push(`edits ${route}`);
      }
    } catch (error) {
      lines.push(`${form.dataset.api}: ${error.message}`);
    }
    revert(form);
    for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  }
  sessionStorage.setItem("tried", JSON.stringify([...tried]));
  return lines.join("\n");
})();
