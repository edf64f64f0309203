import { render } from 'preact';
import { DATA_ID, type PageData } from '../data.js';
import { App } from './app.js';

const page: PageData = JSON.parse(document.getElementById(DATA_ID)?.textContent ?? '');
const root = document.body.appendChild(document.createElement('div'));
root.className = 'app';
render(<App page={page} />, root);
