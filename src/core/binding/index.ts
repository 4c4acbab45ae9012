import "./binding.ts";
import "./instance-eval.ts";
