// Keeps a value through a reload. If the browser refuses to store it, it lasts as long as the page.

export class Kept {
  #name;
  #isStored = true;
  #unstored = null;

  constructor(name) {
    this.#name = `pitbook ${name}`;
  }

  // It is read anew each time, since the same code may be open in a second tab.
  get value() {
    try {
      return this.#isStored ? JSON.parse(localStorage.getItem(this.#name)) : this.#unstored;
    } catch {
      return this.#unstored;
    }
  }

  set value(value) {
    this.#unstored = value;
    try {
      if (value === null) localStorage.removeItem(this.#name);
      else localStorage.setItem(this.#name, JSON.stringify(value));
    } catch {
      this.#isStored = false;
    }
  }
}
