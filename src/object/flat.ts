/**
 * Makes a class a subclass in all but its constructor, which sets the inherited fields itself.
 * Where V8 does not inline it, a derived constructor is twice as slow, and the base's stores see every subclass.
 * An interface of the same name that extends the base tells TypeScript.
 */
export function inheritFlatly(subclass: { prototype: object }, base: { prototype: object }): void {
  Object.setPrototypeOf(subclass.prototype, base.prototype);
}
