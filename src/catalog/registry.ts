import { keyOf } from './names.js';

/** Things by name, in any letter case. Copies share their entries until one of them changes. */
export class Registry<T> {
  private owned = true;

  constructor(private entries: Map<string, { readonly name: readonly string[]; readonly value: T }> = new Map()) {}

  get(name: readonly string[]): T | undefined {
    return this.entries.get(keyOf(name))?.value;
  }

  set(name: readonly string[], value: T): void {
    this.own();
    this.entries.set(keyOf(name), { name, value });
  }

  delete(name: readonly string[]): boolean {
    this.own();
    return this.entries.delete(keyOf(name));
  }

  names(): (readonly string[])[] {
    return Array.from(this.entries.values(), (entry) => entry.name);
  }

  values(): T[] {
    return Array.from(this.entries.values(), (entry) => entry.value);
  }

  copy(): Registry<T> {
    const copy = new Registry(this.entries);
    this.owned = copy.owned = false;
    return copy;
  }

  private own(): void {
    if (!this.owned) this.entries = new Map(this.entries);
    this.owned = true;
  }
}
