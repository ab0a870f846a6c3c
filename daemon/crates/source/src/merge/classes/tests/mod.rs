mod files;
mod lists;
mod oracle;
