/** What to look at is a wish: one that cannot be met counts as absent, and spoils no link. */
import * as v from 'valibot';

type Wished<Schema extends v.GenericSchema> = v.SchemaWithFallback<
  v.OptionalSchema<Schema, undefined>,
  undefined
>;

export function wished<Schema extends v.GenericSchema>(schema: Schema): Wished<Schema> {
  return v.fallback(v.optional(schema), undefined);
}

export const wholeNumber = v.pipe(v.number(), v.integer(), v.minValue(0));

export const wishedText = wished(v.string());
/** Counts from 1. */
export const wishedNumber = wished(v.pipe(wholeNumber, v.minValue(1)));
