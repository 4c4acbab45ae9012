import "./fiber.ts";
import "./scheduler.ts";
import "./storage.ts";
