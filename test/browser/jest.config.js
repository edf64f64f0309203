import common from '../../jest.config.js';

export default { ...common, rootDir: '../..', testMatch: ['<rootDir>/test/browser/*.browser.ts'], maxWorkers: 1 };
