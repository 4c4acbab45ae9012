import "./each-object.ts";
import "./finalizers.ts";
import "./gc.ts";
import "./weak-maps.ts";
