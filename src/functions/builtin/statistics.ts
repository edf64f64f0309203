import { and, ifElse, isNotNull, isNull, nullLiteral, or } from '../../ir/build.js';
import { typeOf } from '../../ir/schema.js';
import { at } from '../../support/collections.js';
import { DOUBLE, LONG } from '../../types/data-type.js';
import {
  type AggregateRow,
  type AggregateTraits,
  aggregate,
  argumentType,
  type FunctionTable,
  internal,
} from '../table/row.js';
import { averageType, buffer, COUNTING } from './aggregates.js';

const MOMENTS = 'n avg m2';
const COVARIANCE = 'n xAvg yAvg ck';
const CORRELATION = `${COVARIANCE} xMk yMk`;

/** `state` names the buffer's columns, which are all doubles. */
function statistic(takes: string, state: string, traits?: AggregateTraits): AggregateRow {
  return aggregate(takes, DOUBLE, {
    buffers: () => state.split(' ').map((name) => buffer(name, DOUBLE, false)),
    ...traits,
  });
}

/** The average of one argument, over the rows that have both. */
function pairedAverage(index: number): AggregateRow {
  return aggregate('numeric, numeric', (args) => averageType(argumentType(args, index)), {
    replace(args, scope) {
      const value = at(args, index);
      return scope.call('avg', ifElse(args.map(isNotNull).reduce(and), value, nullLiteral(typeOf(value))));
    },
  });
}

function pairedSquares(index: number): AggregateRow {
  return aggregate('double, double', DOUBLE, {
    replace: (args, scope) =>
      scope.call('RegrReplacement', ifElse(args.map(isNull).reduce(or), nullLiteral(DOUBLE), at(args, index))),
  });
}

export const statisticsTable = (): FunctionTable => ({
  stddev_samp: statistic('double', MOMENTS, { aliases: ['stddev', 'std'] }),
  stddev_pop: statistic('double', MOMENTS),
  var_samp: statistic('double', MOMENTS, { aliases: ['variance'] }),
  var_pop: statistic('double', MOMENTS),
  skewness: statistic('double', `${MOMENTS} m3`),
  kurtosis: statistic('double', `${MOMENTS} m3 m4`),
  covar_samp: statistic('double, double', COVARIANCE),
  covar_pop: statistic('double, double', COVARIANCE),
  corr: statistic('double, double', CORRELATION),
  regr_count: aggregate('numeric, numeric', LONG, {
    ...COUNTING,
    replace: (args, scope) => scope.call('count', ...args),
  }),
  regr_avgy: pairedAverage(0),
  regr_avgx: pairedAverage(1),
  regr_syy: pairedSquares(0),
  regr_sxx: pairedSquares(1),
  regr_sxy: statistic('double, double', COVARIANCE),
  regr_r2: statistic('double, double', CORRELATION),
  regr_slope: statistic('double, double', `${COVARIANCE} ${MOMENTS}`),
  regr_intercept: statistic('double, double', `${COVARIANCE} ${MOMENTS}`),
  RegrReplacement: internal(statistic('double', MOMENTS, { shown: 'regrreplacement' })),
});
