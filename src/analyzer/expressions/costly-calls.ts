// The calls that cost so much for each row that the report looks for their repeats.
import { builtInFunction } from '../../functions/registry.js';

const PARSES_OR_ASKS = /^(from_(json|csv|xml|avro|protobuf)|(try_)?parse_json|get_json_object|xpath\w*|ai_\w+)$/;

/** `name` is in lower case. Whatever is not built in is a UDF. */
export const isCostlyFunction = (name: string): boolean => PARSES_OR_ASKS.test(name) || !builtInFunction(name);
