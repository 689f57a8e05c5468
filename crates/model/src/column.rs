//! Maps a type to a database column, on both databases, and to an OpenAPI schema.

/// Stores `$type` as `$stored`, converting with `$encode` and the fallible `$decode`.
#[cfg(feature = "server")]
#[macro_export]
macro_rules! column {
    ($type:ty, $stored:ty, $encode:expr, $decode:expr) => {
        const _: () = {
            use ::std::result::Result;
            use $crate::macro_support::sqlx::{
                Database, Decode, Encode, Type,
                encode::IsNull,
                error::BoxDynError,
                postgres::{PgHasArrayType, PgTypeInfo},
            };

            impl<DB: Database> Type<DB> for $type
            where
                $stored: Type<DB>,
            {
                fn type_info() -> DB::TypeInfo {
                    <$stored>::type_info()
                }

                fn compatible(info: &DB::TypeInfo) -> bool {
                    <$stored>::compatible(info)
                }
            }

            impl PgHasArrayType for $type {
                fn array_type_info() -> PgTypeInfo {
                    <$stored>::array_type_info()
                }
            }

            impl<'q, DB: Database> Encode<'q, DB> for $type
            where
                $stored: Encode<'q, DB>,
            {
                fn encode_by_ref(&self, buffer: &mut DB::ArgumentBuffer) -> Result<IsNull, BoxDynError> {
                    let encode: fn(&$type) -> $stored = $encode;
                    encode(self).encode(buffer)
                }
            }

            impl<'r, DB: Database> Decode<'r, DB> for $type
            where
                $stored: Decode<'r, DB>,
            {
                fn decode(value: DB::ValueRef<'r>) -> Result<Self, BoxDynError> {
                    let decode: fn($stored) -> Result<$type, BoxDynError> = $decode;
                    decode(<$stored>::decode(value)?)
                }
            }
        };
    };
}

/// Describes `$type` in OpenAPI by the schema that `$describe` makes of an empty one.
#[cfg(feature = "server")]
#[macro_export]
macro_rules! api_schema {
    ($type:ty, $kind:ident, $describe:expr) => {
        const _: () = {
            use $crate::macro_support::utoipa::{
                PartialSchema, ToSchema,
                openapi::{ObjectBuilder, RefOr, Schema, Type},
            };

            impl PartialSchema for $type {
                fn schema() -> RefOr<Schema> {
                    let describe: fn(ObjectBuilder) -> ObjectBuilder = $describe;
                    describe(ObjectBuilder::new().schema_type(Type::$kind)).into()
                }
            }

            impl ToSchema for $type {}
        };
    };
}

#[cfg(not(feature = "server"))]
#[macro_export]
macro_rules! column {
    ($($unused:tt)*) => {};
}

#[cfg(not(feature = "server"))]
#[macro_export]
macro_rules! api_schema {
    ($($unused:tt)*) => {};
}
