// Work that the server has not confirmed yet, kept in this tab so that a refresh cannot lose it.

export class Unsent {
  constructor(target) {
    this.name = `wound-editor-${target}`;
  }

  read() {
    return withTabStorage((storage) => JSON.parse(storage.getItem(this.name)));
  }

  keep(json) {
    withTabStorage((storage) => storage.setItem(this.name, JSON.stringify(json)));
  }

  forget() {
    withTabStorage((storage) => storage.removeItem(this.name));
  }
}

function withTabStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null; // full or forbidden: the server's draft is then the only copy
  }
}
