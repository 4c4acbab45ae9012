/**
 * V8 makes a function that is assigned straight to a property in its old generation, where it keeps all that it refers
 * to alive until a full collection. Passing it through here lets a VM that is soon thrown away die young.
 */
export function young<F>(closure: F): F {
  return closure;
}
