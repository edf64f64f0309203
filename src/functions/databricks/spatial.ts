// H3 cells, and geometries and geographies, which are planned as BINARY.
import { arrayType, BINARY, BOOLEAN, type DataType, DOUBLE, INT, LONG, STRING } from '../../types/data-type.js';
import { type Args, aggregate, FIRST, type FunctionTable, type ResultType } from '../table/row.js';
import { each, opaque, record } from './model.js';

const CELL = 'long|string';
const SHAPE = 'string|binary';
const cellsLikeFirst = (args: Args): DataType => arrayType(FIRST(args));

export const h3Table = (): FunctionTable => ({
  h3_longlatash3: opaque('double, double, int', LONG),
  h3_longlatash3string: opaque('double, double, int', STRING),
  h3_pointash3: opaque(`${SHAPE}, int`, LONG),
  h3_pointash3string: opaque(`${SHAPE}, int`, STRING),
  ...each('h3_coverash3 h3_polyfillash3 h3_try_coverash3 h3_try_polyfillash3', `${SHAPE}, int`, arrayType(LONG)),
  ...each(
    'h3_coverash3string h3_polyfillash3string h3_try_coverash3string h3_try_polyfillash3string',
    `${SHAPE}, int`,
    arrayType(STRING),
  ),
  ...each(
    'h3_tessellateaswkb h3_try_tessellateaswkb',
    `${SHAPE}, int`,
    arrayType(record({ cellid: LONG, core: BOOLEAN, chip: BINARY })),
  ),
  ...each('h3_boundaryasgeojson h3_boundaryaswkt h3_centerasgeojson h3_centeraswkt', CELL, STRING),
  ...each('h3_boundaryaswkb h3_centeraswkb', CELL, BINARY),
  h3_h3tostring: opaque('long', STRING),
  h3_stringtoh3: opaque('string', LONG),
  ...each('h3_ispentagon h3_isvalid', CELL, BOOLEAN),
  h3_ischildof: opaque(`${CELL}, ${CELL}`, BOOLEAN),
  ...each('h3_validate h3_try_validate', CELL, FIRST),
  h3_resolution: opaque(CELL, INT),
  ...each('h3_distance h3_try_distance', `${CELL}, ${CELL}`, LONG),
  ...each('h3_maxchild h3_minchild h3_toparent', `${CELL}, int`, FIRST),
  ...each('h3_hexring h3_kring h3_tochildren', `${CELL}, int`, cellsLikeFirst),
  h3_kringdistances: opaque(`${CELL}, int`, (args) => arrayType(record({ cellid: FIRST(args), distance: INT }))),
  h3_compact: opaque('array', FIRST),
  h3_uncompact: opaque('array, int', FIRST),
});

/** Spark has a function of this name too, and refuses it. The parser chooses between the two. */
function twin(name: string, takes: string, gives: ResultType): FunctionTable {
  return { [`databricks:${name}`]: opaque(takes, gives, { shown: name }) };
}

export const spatialTable = (): FunctionTable => ({
  ...twin('st_asbinary', 'binary, string?', BINARY),
  ...twin('st_geogfromwkb', 'binary', BINARY),
  ...twin('st_geomfromwkb', 'binary, int?', BINARY),
  ...twin('st_setsrid', 'binary, int', BINARY),
  ...twin('st_srid', 'binary', INT),

  ...each('to_geography to_geometry try_to_geography try_to_geometry', 'any', BINARY),
  ...each('st_geogfromewkt st_geogfromgeojson st_geogfromtext st_geogfromwkt', 'string', BINARY),
  ...each('st_geomfromewkt st_geomfromgeohash st_geomfromgeojson st_pointfromgeohash', 'string', BINARY),
  ...each('st_geomfromtext st_geomfromwkt', 'string, int?', BINARY),
  st_point: opaque('double, double, int?', BINARY),
  st_makepoint: opaque('double, double, double?, double?', BINARY),
  st_makeenvelope: opaque('double, double, double, double', BINARY),
  ...each('st_collect st_makeline', 'array', BINARY),
  st_makepolygon: opaque('binary, array?', BINARY),

  ...each('st_asewkb st_aswkb', 'binary, string?', BINARY),
  ...each('st_asewkt st_asgeojson st_astext st_aswkt st_geometrytype', 'binary', STRING),
  st_geohash: opaque('binary, int?', STRING),
  st_dump: opaque('binary', arrayType(BINARY)),

  ...each('st_area st_length st_perimeter st_m st_x st_y st_z', 'binary', DOUBLE),
  ...each('st_xmax st_xmin st_ymax st_ymin st_zmax st_zmin', 'binary', DOUBLE),
  ...each('st_azimuth st_distance st_distancesphere st_distancespheroid', 'binary, binary', DOUBLE),
  ...each('st_dimension st_estimatesrid st_ndims st_npoints st_nrings', 'binary', INT),
  ...each('st_numgeometries st_numinteriorrings st_numpoints', 'binary', INT),

  ...each('st_isempty st_isvalid', 'binary', BOOLEAN),
  ...each('st_contains st_covers st_disjoint st_equals st_intersects st_touches st_within', 'binary, binary', BOOLEAN),
  st_dwithin: opaque('binary, binary, double', BOOLEAN),

  ...each('st_boundary st_centroid st_convexhull st_endpoint st_envelope st_exteriorring', 'binary', BINARY),
  ...each('st_flipcoordinates st_force2d st_geomfromewkb st_multi st_pointonsurface', 'binary', BINARY),
  ...each('st_reverse st_startpoint', 'binary', BINARY),
  ...each('st_geometryn st_interiorringn st_pointn st_removepoint st_transform', 'binary, int', BINARY),
  ...each('st_buffer st_rotate st_simplify', 'binary, double', BINARY),
  ...each('st_closestpoint st_difference st_intersection st_union', 'binary, binary', BINARY),
  ...each('st_scale st_translate', 'binary, double, double, double?', BINARY),
  st_addpoint: opaque('binary, binary, int?', BINARY),
  st_setpoint: opaque('binary, int, binary', BINARY),
  st_concavehull: opaque('binary, double, boolean?', BINARY),

  st_envelope_agg: aggregate('binary', BINARY, { style: 'object' }),
  st_union_agg: aggregate('binary', BINARY, { style: 'object' }),
});
